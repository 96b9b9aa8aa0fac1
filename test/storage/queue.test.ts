import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { QueueCandidates } from '../../src/main/storage/candidates.ts';
import { readCounts } from '../../src/main/storage/counts.ts';
import { GoldSample } from '../../src/main/storage/gold-sample.ts';
import { readGold } from '../../src/main/storage/gold.ts';
import { listRowsWithoutModel } from '../../src/main/storage/queue.ts';
import { removeBatch } from '../../src/main/storage/withdrawal.ts';
import { addBatch, startProject } from '../support/session.ts';

const createNotes = (count, from = 0) => Array.from({ length: count }, (_, index) => `Note number ${from + index}.`);
const view = { person: 'Ana', strategy: 'uncertainty', batch: null };

test('incrementally updated candidates equal a full query after any sequence of operations', async () => {
  const step = fc.record({
    what: fc.constantFrom('decide', 'decide', 'unsure', 'undo', 'import', 'withdraw', 'overlap'),
    person: fc.constantFrom('Ana', 'Ben'),
    pick: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 25 }),
      fc.constantFrom('uncertainty', 'mistakes'),
      async (steps, strategy) => {
        const { api, project, decide } = await startProject('single', createNotes(8), { labels: ['A', 'B'] });
        const incremental = new QueueCandidates(project);
        for (const [stepIndex, { what: action, person: annotator, pick: selector }] of steps.entries()) {
          await api.session.setAnnotator({ name: annotator });
          const rows = project.values('SELECT row FROM subjects');
          const row = rows[selector % rows.length];
          if (action === 'decide') await decide(row, 'A');
          if (action === 'unsure') await api.decisions.record({ row, answer: 'unsure' });
          if (action === 'undo') await api.decisions.undo();
          if (action === 'import') addBatch(project, [{ id: `new ${stepIndex}`, text: `Added in turn ${stepIndex}.` }]);
          if (action === 'withdraw') Array.from(removeBatch(project, 2, 'withdrawn'));
          if (action === 'overlap')
            await api.projects.changeSettings({ annotators: 1 + (selector % 2), overlapShare: 1 });
          const queueView = { ...view, strategy };
          expect(incremental.rows(queueView, Infinity)).toEqual(new QueueCandidates(project).rows(queueView, Infinity));
          expect(readCounts(project).documents).toBe(project.value('SELECT count(*) FROM subjects'));
        }
      },
    ),
    { numRuns: 6 },
  );
});

test('the oldest come first and the undated last, and each seed has its own random order of them all', async () => {
  const dates = [null, '2024-03-01', '2021-01-05', null, '2021-01-05'];
  const dated = createNotes(5).map((text, index) => ({ text, date: dates[index] }));
  const { api, project } = await startProject('single', [...dated, ...createNotes(45, 5)]);
  expect(listRowsWithoutModel(project, { ...view, strategy: 'oldest' }, 5)).toEqual([3, 5, 2, 1, 4]);

  const orders = [];
  for (const seed of [1, 2]) {
    await api.projects.changeSettings({ seed });
    orders.push(listRowsWithoutModel(project, { ...view, strategy: 'random' }, 99));
  }
  const ascendingRows = Array.from({ length: 50 }, (_, index) => index + 1);
  for (const order of orders) expect(order.toSorted((a, b) => a - b)).toEqual(ascendingRows);
  expect(new Set([...orders, ascendingRows].map(String)).size).toBe(3);
});

test('a sample of a large gold set spans the rows, includes the latest decisions, and grows incrementally', async () => {
  const { project, decide } = await startProject('single', createNotes(202), { labels: ['A'] });
  for (let row = 1; row <= 201; row++) await decide(row, 'A');
  const sampleGold = (size) => new GoldSample(project, size).readChanges(202).upserted;
  expect(sampleGold(150)).toEqual(readGold(project, 'trainable').map(({ row, answer }) => ({ row, answer })));

  const listSampledRows = () => sampleGold(40).map(({ row }) => row);
  const before = listSampledRows();
  expect(before.length).toBeLessThan(50);
  expect(before.filter((row) => row <= 100).length).toBeGreaterThan(15);
  expect(before.slice(-5)).toEqual([197, 198, 199, 200, 201]);
  await decide(202, 'A');
  expect(listSampledRows()).toEqual([...before, 202]);
});
