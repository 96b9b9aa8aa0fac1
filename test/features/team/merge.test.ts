import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { mergeReturns } from '../../../src/main/features/team/merge.ts';
import { readReturn } from '../../../src/main/features/team/read-return.ts';
import { writeReturn } from '../../../src/main/features/team/write-packages.ts';
import { recordDecision, undoLastDecision } from '../../../src/main/storage/decisions.ts';
import { openProject, readProject } from '../../../src/main/storage/file.ts';
import { readOutcome } from '../../../src/main/storage/gold.ts';
import { addLabel, updateLabel, readTask } from '../../../src/main/storage/task.ts';
import { recordAdjudication, readDispute } from '../../../src/main/storage/team/adjudication.ts';
import { createNotes, readOutcomeSummaries, startTeam } from './support.ts';

afterEach(() => vi.useRealTimers());

const job = { signal: new AbortController().signal, progress() {} };

/** Runs a job handler in this thread, because starting a thread for each merge would be too slow. */
async function runJobHandler(handler, input, { path }) {
  const project = readProject({ path });
  return handler(input, { ...job, project }).finally(() => project.close());
}

async function startCopies() {
  const { api, folder, path } = await startTeam(createNotes(3));
  await api.projects.close();
  let fileCount = 0;
  const copy = () => {
    copyFileSync(path, join(folder, `${++fileCount}.assay`));
    const project = openProject({ path: join(folder, `${fileCount}.assay`) });
    project.database.pragma('synchronous = OFF');
    return project;
  };
  const send = async (project) =>
    (
      await runJobHandler(
        writeReturn,
        { path: join(folder, `${++fileCount}.assay-return`), person: 'Somebody', passphrase: null },
        project,
      )
    ).path;
  const merge = async (project, ...paths) => {
    const returned = await Promise.all(
      paths.map((path) => runJobHandler(readReturn, { path, passphrase: null }, project)),
    );
    return mergeReturns(project, returned, false, job);
  };
  return { copy, send, merge };
}

function decide(project, annotator, document, name) {
  const label = readTask(project).labels.find((label) => label.name === name) ?? addLabel(project, { name });
  return recordDecision(project, {
    subject: document,
    annotator,
    kind: 'answer',
    answers: { label: { labels: [label.id], evidence: [] } },
  });
}

const listDecisionIds = (project) => project.values('SELECT id FROM decisions ORDER BY id');

const stepArbitrary = fc.record({
  copy: fc.nat(2),
  annotator: fc.constantFrom('Coder A', 'Coder B'),
  document: fc.integer({ min: 1, max: 3 }),
  label: fc.constantFrom('Yes', 'Yes', 'No', 'Added there'),
  act: fc.constantFrom('answer', 'answer', 'answer', 'unsure', 'undo', 'adjudicate', 'send', 'receive'),
  clock: fc.date({ min: new Date('2020-01-01'), max: new Date('2030-01-01'), noInvalidDate: true }),
});

test('any order and repetition of merges gives the same gold, and loses no decision', async () => {
  const { copy, send, merge } = await startCopies();
  const states = new Set();
  vi.useFakeTimers({ toFake: ['Date'] });
  await fc.assert(
    fc.asyncProperty(
      fc.array(stepArbitrary, { minLength: 8, maxLength: 30, size: 'max' }),
      fc.array(fc.nat(), { minLength: 12, maxLength: 12 }),
      async (steps, order) => {
        // Both people may work in any copy, and copies merge one another, so chains fork.
        const copies = [copy(), copy(), copy()];
        const packages = [];
        for (const { copy: index, annotator, document, label, act, clock } of steps) {
          const project = copies[index];
          vi.setSystemTime(clock);
          if (act === 'answer') decide(project, annotator, document, label);
          if (act === 'unsure') recordDecision(project, { subject: document, annotator, kind: 'unsure' });
          if (act === 'undo') undoLastDecision(project, annotator);
          if (act === 'send' && listDecisionIds(project).length) packages.push(await send(project));
          if (act === 'receive' && packages.length) await merge(project, packages.at(-1));
          if (act === 'adjudicate' && (readOutcome(project, document)?.state ?? 'partial') !== 'partial') {
            const answer = { labels: [readTask(project).labels[label === 'Yes' ? 0 : 1].id], evidence: [] };
            recordAdjudication(project, readDispute(project, document), {
              subject: document,
              annotator: 'Lead',
              answer,
            });
          }
        }
        for (const project of copies) if (listDecisionIds(project).length) packages.push(await send(project));

        const [mergedTogether, shuffled] = [copy(), copy()];
        await merge(mergedTogether, ...packages);
        const repeated = [...packages, ...packages.slice(-2)].map((path, index) => [order[index % order.length], path]);
        for (const [, path] of repeated.sort(([a], [b]) => a - b)) await merge(shuffled, path);

        expect(listDecisionIds(mergedTogether)).toEqual([...new Set(copies.flatMap(listDecisionIds))].sort());
        expect(listDecisionIds(shuffled)).toEqual(listDecisionIds(mergedTogether));
        expect(readOutcomeSummaries(shuffled)).toEqual(readOutcomeSummaries(mergedTogether));
        for (const outcome of Object.values(readOutcomeSummaries(mergedTogether))) states.add(outcome.split(' ')[0]);
        for (const project of [...copies, mergedTogether, shuffled]) project.close();
      },
    ),
    { numRuns: 25 },
  );
  expect([...states]).toEqual(expect.arrayContaining(['unanimous', 'adjudicated', 'conflict', 'unsure', 'partial']));
});

test('diverged decisions of one annotator are a conflict, which that annotator can resolve', async () => {
  const { copy, send, merge } = await startCopies();
  const [lead, home] = [copy(), copy()];
  decide(lead, 'Coder B', 1, 'Yes');
  decide(lead, 'Coder A', 1, 'Yes');
  decide(home, 'Coder A', 1, 'No');
  expect(await merge(lead, await send(home))).toMatchObject({ added: 1, goldChanged: 1, documents: { conflict: 1 } });
  decide(lead, 'Coder A', 1, 'Yes');
  expect(readOutcomeSummaries(lead).d1).toBe('unanimous Yes');
  await merge(home, await send(lead));
  expect(readOutcomeSummaries(home).d1).toBe('unanimous Yes');
  for (const project of [lead, home]) project.close();
});

test('labels that swapped names keep their decisions, and one added twice is one label', async () => {
  const { copy, send, merge } = await startCopies();
  const [lead, a, b] = [copy(), copy(), copy()];
  for (const [project, annotator] of [
    [a, 'Coder A'],
    [b, 'Coder B'],
  ]) {
    decide(project, annotator, 1, 'Yes');
    decide(project, annotator, 2, 'Maybe');
  }
  const [yes, no] = readTask(lead).labels;
  updateLabel(lead, no.id, { name: 'Absent' });
  updateLabel(lead, yes.id, { name: 'No' });
  const report = await merge(lead, await send(a), await send(b));
  expect(report).toMatchObject({ newLabels: ['Maybe'], renamedLabels: [{ there: 'Yes', here: 'No' }] });

  updateLabel(lead, readTask(lead).labels[2].id, { name: 'Perhaps' });
  decide(a, 'Coder A', 3, 'Maybe');
  decide(b, 'Coder B', 3, 'Maybe');
  await merge(lead, await send(b), await send(a));
  expect(readOutcomeSummaries(lead)).toEqual({ d1: 'unanimous No', d2: 'unanimous Perhaps', d3: 'unanimous Perhaps' });
  for (const project of [lead, a, b]) project.close();
});
