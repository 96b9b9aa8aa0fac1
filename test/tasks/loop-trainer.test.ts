import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addSubjects, beginBatch, finishBatch } from '../../src/main/storage/batches.ts';
import { readHistory, recordDecision, undoLastDecision } from '../../src/main/storage/decisions.ts';
import { readProject } from '../../src/main/storage/file.ts';
import { GoldSample } from '../../src/main/storage/gold-sample.ts';
import { readGold, readOutcome } from '../../src/main/storage/gold.ts';
import { applyCopyLinks } from '../../src/main/storage/groups.ts';
import { updateSettings } from '../../src/main/storage/task.ts';
import { applyMerge, planMerge } from '../../src/main/storage/team/merge.ts';
import { deleteSubjects } from '../../src/main/storage/team/removal.ts';
import { deleteEmptyBatch, removeBatch } from '../../src/main/storage/withdrawal.ts';
import { ExampleSet } from '../../src/main/tasks/example-set.ts';
import { LoopTrainer } from '../../src/main/tasks/pool/loop-trainer.ts';
import { recordAnswer, createNotes, startTeam } from '../features/team/support.ts';

const MAX_ROW = 10_000;

const toExamples = (gold) => gold.map(({ row, answer }) => ({ row, answer }));

/** A trainer with its own connection, as in the engine. `examples` are those that its loop was given. */
function startTrainer(project, sampleSize = undefined) {
  const reader = readProject(project.handle);
  onTestFinished(() => reader.close());
  const examples = new ExampleSet();
  const learn = vi.fn((changes) => examples.apply(changes));
  return { reader, examples, learn, trainer: new LoopTrainer({ learn }, reader, sampleSize) };
}

/** Every kind of write that can change the trainable gold. */
function createOperations({ project, adjudicate }) {
  let runningBatch;
  const endImport = () => {
    if (runningBatch) finishBatch(project, runningBatch);
    runningBatch = undefined;
  };
  const findPatient = (index) => `patient ${index % 6}`;
  let importCount = 0;
  const addNotes = (batch, patients) =>
    addSubjects(
      project,
      batch,
      patients.map((patient) => ({ id: `new ${++importCount}`, text: `Imported note ${importCount}.`, patient })),
    );
  return {
    decide: ({ row, annotator, answers }) =>
      recordDecision(project, { subject: row, annotator, kind: 'answer', answers }),
    markUnsure: ({ row, annotator }) => recordDecision(project, { subject: row, annotator, kind: 'unsure' }),
    undo: ({ annotator }) => undoLastDecision(project, annotator),
    adjudicate: ({ row }) => ['conflict', 'unsure'].includes(readOutcome(project, row)?.state) && adjudicate(row, 'No'),
    merge({ row, answers }) {
      const [template] = readHistory(project, row);
      if (template?.kind !== 'answer') return;
      const incoming = { ...template, id: randomUUID(), annotator: 'Remote', answers };
      project.transaction(() => applyMerge(project, planMerge(project, row, row, [incoming])));
    },
    changeOverlap: ({ index }) => updateSettings(project, { annotators: 1 + (index % 2), overlapShare: 0.5 }),
    continueImport({ index }) {
      runningBatch ??= beginBatch(project, 'more');
      addNotes(runningBatch, [findPatient(index), null, null]);
    },
    endImport,
    rollBackImport({ index }) {
      endImport();
      const batch = beginBatch(project, 'failed');
      addNotes(batch, [findPatient(index)]);
      // The groups that an import merges stay merged after it is rolled back.
      const links = project.values('SELECT row FROM subjects WHERE blind').map((row) => [row, 1 + (index % 12)]);
      applyCopyLinks(project, { links, lastRow: 0 });
      Array.from(removeBatch(project, batch, 'stopped'));
      deleteEmptyBatch(project, batch);
    },
    withdraw() {
      endImport();
      const batch = project.value('SELECT max(row) FROM batches WHERE withdrawal IS NULL AND row > 1');
      if (batch) Array.from(removeBatch(project, batch, 'withdrawn', true));
    },
    remove: ({ row }) =>
      deleteSubjects(project, project.values('SELECT id FROM subjects WHERE row = ?', row), [], {
        person: 'Lead',
        reason: 'Test',
      }),
    regroup({ row }) {
      const links = project.values('SELECT row FROM subjects WHERE blind LIMIT 1').map((blindRow) => [blindRow, row]);
      applyCopyLinks(project, { links, lastRow: project.value('SELECT last_subject + 1 FROM near_duplicate_search') });
    },
  };
}

test('after any sequence of writes, the examples that the loop holds equal a full reread', async () => {
  const rareOperations = ['markUnsure', 'undo', 'adjudicate', 'merge', 'changeOverlap', 'continueImport', 'endImport'];
  const step = fc.record({
    operation: fc.oneof(
      fc.constant('decide'),
      fc.constantFrom(...rareOperations, 'rollBackImport', 'withdraw', 'remove', 'regroup'),
    ),
    annotator: fc.constantFrom('Ana', 'Ben'),
    index: fc.nat(999),
    // Otherwise the next call also sees this step's changes.
    shouldLearn: fc.constantFrom(true, true, true, false),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
      const documents = createNotes(20).map((text, index) => ({
        text,
        patient: index < 6 ? `patient ${index}` : null,
      }));
      const started = await startTeam(documents, 1, { settings: { blindShare: 0.2 } });
      const { project, api } = started;
      const labelIds = await api.decisions.labelIds(['Yes', 'No']);
      const operations = createOperations(started);
      const [complete, sampled] = [startTrainer(project), startTrainer(project, 4)];
      for (const { operation, annotator, index, shouldLearn } of steps) {
        const rows = project.values('SELECT row FROM subjects');
        const answers = { label: { labels: [labelIds[Number(index % 7 < 2)]], evidence: [] } };
        await operations[operation]({ row: rows[index % rows.length], annotator, index, answers });
        if (!shouldLearn) continue;
        const expected = toExamples(readGold(project, 'trainable'));
        expect(await complete.trainer.learnGold(MAX_ROW)).toBe(expected.length);
        expect(complete.examples.toSorted()).toEqual(expected);
        await sampled.trainer.learnGold(MAX_ROW);
        expect(sampled.examples.toSorted()).toEqual(new GoldSample(project, 4).readChanges(MAX_ROW).upserted);
      }
    }),
    { seed: 14, numRuns: 12, endOnFailure: true },
  );
});

test('a decision, an undo and an adjudication each read one subject, and scan no table of subjects', async () => {
  const { project, api, decide, adjudicate } = await startTeam(createNotes(60), 1);
  for (let row = 1; row < 60; row++) await decide(row, 'Yes');
  const { reader, learn, trainer } = startTrainer(project);
  await trainer.learnGold(MAX_ROW);
  const spies = ['get', 'all', 'value', 'values'].map((method) => vi.spyOn(reader, method));

  async function measureLearning() {
    for (const spy of spies) spy.mockClear();
    await trainer.learnGold(MAX_ROW);
    const rowCount = spies.flatMap((spy) => spy.mock.results.flatMap(({ value }) => value)).length;
    const plans = spies.flatMap((spy) =>
      spy.mock.calls.flatMap(([sql, ...parameters]) => project.all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters)),
    );
    const scans = plans.filter(({ detail }) =>
      /^SCAN (s|o|outcomes|decisions|subjects)\b(?!.*blind_subjects)|outcomes_by_state \(state=\?( AND question=\?)?\)/.test(
        detail,
      ),
    );
    const [{ upserted, removedRows }] = learn.mock.lastCall;
    return { rowCount, scans, upsertedRows: upserted.map(({ row }) => row), removedRows };
  }

  // One row has the project's state. A subject takes one row each for its decision, its membership and its answer.
  const unchanged = { rowCount: 1, scans: [], upsertedRows: [], removedRows: [] };
  expect(await measureLearning()).toEqual(unchanged);
  await decide(60, 'No');
  expect(await measureLearning()).toEqual({ ...unchanged, rowCount: 4, upsertedRows: [60] });
  await api.decisions.undo();
  expect(await measureLearning()).toEqual({ ...unchanged, rowCount: 2, removedRows: [60] });
  await recordAnswer(api, 'Ben', 7, 'No');
  expect(await measureLearning()).toEqual({ ...unchanged, rowCount: 2, removedRows: [7] });
  await adjudicate(7, 'No');
  expect(await measureLearning()).toEqual({ ...unchanged, rowCount: 4, upsertedRows: [7] });
});

test('gold above lastRow is added once lastRow reaches it', async () => {
  const { project, decide } = await startTeam(createNotes(3), 1);
  for (const row of [1, 3]) await decide(row, 'Yes');
  const { trainer, learn } = startTrainer(project);
  expect([await trainer.learnGold(2), await trainer.learnGold(3)]).toEqual([1, 2]);
  expect(learn.mock.lastCall).toMatchObject([{ upserted: [{ row: 3 }], removedRows: [] }]);
});

test('no change is lost after learnOnly, a scorer that fails, or a scorer that is deselected', async () => {
  const { project, decide } = await startTeam(createNotes(4), 1);
  const { trainer, examples } = startTrainer(project);
  const addScores = async (list) => list.map((example) => ({ ...example, modelScores: { A: 1 } }));
  const interruptions = [
    () => trainer.learnOnly([{ row: 4, answer: { labels: [], evidence: [] } }]),
    () => expect(trainer.learnGold(MAX_ROW, () => Promise.reject(new Error('No encoder.')))).rejects.toThrow(),
    () => trainer.learnGold(MAX_ROW, addScores),
  ];
  for (const [index, interrupt] of interruptions.entries()) {
    await decide(index + 1, 'Yes');
    await interrupt();
    await trainer.learnGold(MAX_ROW);
    expect(examples.toSorted()).toEqual(toExamples(readGold(project, 'trainable')));
  }
});
