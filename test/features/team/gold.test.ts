import { expect, test } from 'vitest';
import { recordDecision } from '../../../src/main/storage/decisions.ts';
import { OVERLAP } from '../../../src/main/storage/overlap.ts';
import { composeQueue } from '../../../src/main/storage/queue.ts';
import { isSuggestionHidden } from '../../../src/main/storage/visibility.ts';
import { countMatches } from '../../support/session.ts';
import { recordAnswer, createNotes, readOutcomeSummaries, startTeam } from './support.ts';

const listQueuedRows = (project, person) =>
  composeQueue(project, { person, strategy: 'oldest', batch: null }, [], 99).sort();

test('a document is gold once enough annotators agree, and stays in the other queues until then', async () => {
  const { api, project } = await startTeam(createNotes(4));
  for (const row of [1, 2, 3, 4]) await recordAnswer(api, 'Coder A', row, 'Yes');
  await recordAnswer(api, 'Coder B', 1, 'Yes');
  await recordAnswer(api, 'Coder B', 2, 'No');
  await recordAnswer(api, 'Coder B', 3, 'unsure');
  await recordAnswer(api, 'coder a', 4, 'No');
  expect(readOutcomeSummaries(project)).toEqual({ d1: 'unanimous Yes', d2: 'conflict', d3: 'unsure', d4: 'partial' });
  expect(['Coder A', 'Coder B', 'Coder C'].map((person) => listQueuedRows(project, person))).toEqual([[], [4], [4]]);

  await api.projects.changeSettings({ annotators: 1 });
  expect(readOutcomeSummaries(project)).toMatchObject({ d2: 'conflict', d4: 'single No' });
  await api.projects.changeSettings({ annotators: 3 });
  expect(Object.values(readOutcomeSummaries(project))).toEqual(Array(4).fill('partial'));
});

test('overlap documents are a random fraction, independent of the blind sample, and a larger fraction includes them', async () => {
  const { api, project } = await startTeam(createNotes(2000), 2, { settings: { overlapShare: 0.2, blindShare: 0.1 } });
  const listOverlapRows = (condition = 'true') =>
    project.values(`SELECT row FROM subjects s WHERE ${OVERLAP} AND ${condition}`);
  const initialOverlap = listOverlapRows();
  // Three standard deviations of the binomial, each way.
  expect(Math.abs(initialOverlap.length - 400)).toBeLessThan(54);
  expect(Math.abs(listOverlapRows('blind').length - 40)).toBeLessThan(17);
  await api.projects.changeSettings({ overlapShare: 0.5 });
  expect(listOverlapRows()).toEqual(expect.arrayContaining(initialOverlap));
});

test('suggestions are hidden on overlap documents by default, and can be off everywhere', async () => {
  const { api, project } = await startTeam(createNotes(1));
  await recordAnswer(api, 'Coder A', 1, 'Yes');
  const getHiddenFlags = () => ['Coder A', 'Coder B'].map((person) => isSuggestionHidden(project, 1, person));
  expect(getHiddenFlags()).toEqual([false, true]);
  await api.projects.changeSettings({ overlapSuggestions: true });
  expect(getHiddenFlags()).toEqual([false, false]);
  await api.projects.changeSettings({ suggestions: false });
  expect(getHiddenFlags()).toEqual([true, true]);
});

test("other annotators' answers are hidden before adjudication", async () => {
  const { api } = await startTeam(createNotes(1));
  const [yes] = await api.decisions.labelIds(['Yes']);
  await recordAnswer(api, 'Coder A', 1, 'Yes', { comment: 'plainly so' });
  const serialiseVisibleData = async () =>
    JSON.stringify([
      await api.documents.open({ row: 1 }),
      await api.documents.list({ filter: {}, count: 9 }),
      await countMatches(api, { label: yes }),
      await api.team.history({ row: 1 }),
    ]);
  const answerOfA = new RegExp(`${yes}|plainly`);
  expect(await serialiseVisibleData()).toMatch(answerOfA);

  await api.session.setAnnotator({ name: 'Coder B' });
  expect(await serialiseVisibleData()).not.toMatch(answerOfA);
  await expect(api.team.adjudication.open({ row: 1 })).rejects.toThrow('needs more answers');
  await recordAnswer(api, 'Coder B', 1, 'No');
  expect(await serialiseVisibleData()).not.toMatch(answerOfA);

  const { answers } = await api.team.adjudication.open({ row: 1, hideNames: true });
  expect(answers.map(({ annotator }) => annotator)).toEqual(['Person 1', 'Person 2']);
  expect(await serialiseVisibleData()).toMatch(answerOfA);
});

test('an adjudication is gold until an annotator changes their answer', async () => {
  const { api, project, adjudicate } = await startTeam(createNotes(1));
  await recordAnswer(api, 'Coder A', 1, 'Yes');
  await recordAnswer(api, 'Coder B', 1, 'No');
  await adjudicate(1, 'Yes');
  await recordAnswer(api, 'Coder B', 1, 'No');
  expect(readOutcomeSummaries(project).d1).toBe('adjudicated Yes');

  // They now agree with each other, and not with the adjudicator.
  await recordAnswer(api, 'Coder A', 1, 'No');
  expect(readOutcomeSummaries(project).d1).toBe('conflict');
  await api.decisions.undo();
  expect(readOutcomeSummaries(project).d1).toBe('adjudicated Yes');

  await api.team.adjudication.undo({ row: 1 });
  expect(readOutcomeSummaries(project).d1).toBe('conflict');
  await expect(api.team.adjudication.record({ row: 1, labels: [], seen: ['an old id'] })).rejects.toThrow(
    'has changed',
  );
});

test('a single annotator can adjudicate their own unsure decision, and supersede the adjudication', async () => {
  const { api, project, adjudicate } = await startTeam(createNotes(1), 1);
  await recordAnswer(api, 'Lead', 1, 'unsure');
  await adjudicate(1, 'Yes');
  expect(readOutcomeSummaries(project).d1).toBe('adjudicated Yes');
  await recordAnswer(api, 'Lead', 1, 'No');
  expect(readOutcomeSummaries(project).d1).toBe('single No');
});

test.for([
  [true, 'adjudicated No'],
  [false, 'conflict'],
])('another answer to imported gold, with the gold on screen: %s', async ([live, expected]) => {
  const { api, project } = await startTeam(createNotes(1), 1, { live });
  const labels = await api.decisions.labelIds(['Yes']);
  recordDecision(project, {
    subject: 1,
    annotator: 'Indexer',
    kind: 'answer',
    answers: { label: { labels, evidence: [] } },
    batch: 1,
  });
  expect((await api.documents.open({ row: 1 })).gold).toEqual({ labels, provenance: 'imported' });
  await recordAnswer(api, 'Lead', 1, 'No');
  expect(readOutcomeSummaries(project).d1).toBe(expected);
  await api.decisions.undo();
  expect(readOutcomeSummaries(project).d1).toBe('imported Yes');
});

test('codes in another order agree, and another principal diagnosis does not', async () => {
  const { api, project } = await startTeam(['Fever, cough and diabetes.', 'The same again.'], 2, {
    template: 'icd',
    labels: [],
  });
  const recordCodes = async (name, row, labels, principal, evidence = []) => {
    await api.session.setAnnotator({ name });
    await api.decisions.record({ row, answer: { labels, evidence, coding: { release: 'test', principal } } });
  };
  const readGoldAnswer = (row) => JSON.parse(project.value('SELECT answer FROM outcomes WHERE subject = ?', row));
  await recordCodes('Coder A', 2, ['E11.9', 'I10'], null);
  await recordCodes('Coder B', 2, ['I10', 'E11.9'], 'I10');
  expect(readGoldAnswer(2).coding.principal).toBe('I10');

  await recordCodes('Coder A', 1, ['E11.9', 'R50.9'], 'E11.9', [{ label: 'R50.9', start: 0, end: 5 }]);
  await recordCodes('Coder B', 1, ['R50.9', 'E11.9'], 'R50.9', [{ label: 'E11.9', start: 17, end: 25 }]);
  expect(readOutcomeSummaries(project).d1).toBe('conflict');
  const ruling = { row: 1, labels: ['E11.9', 'R50.9'] };
  await expect(api.team.adjudication.record(ruling)).rejects.toThrow('differ on the principal diagnosis');
  await api.team.adjudication.record({ ...ruling, principal: 'E11.9' });
  expect(readGoldAnswer(1).coding.principal).toBe('E11.9');
  expect(readGoldAnswer(1).evidence).toHaveLength(2);
});

test('each decision records the version of the guidelines, and an unchanged save makes none', async () => {
  const { api } = await startTeam(createNotes(1));
  const [label] = await api.decisions.labelIds(['Yes']);
  const versions = [(await recordAnswer(api, 'Coder A', 1, 'Yes')).guideline];
  for (const description of ['Stated.', 'Stated.', 'Stated or implied.']) {
    await api.team.guidelines.save({ labels: [{ label, description, examples: ['It is so.'] }] });
    versions.push((await recordAnswer(api, 'Coder A', 1, 'Yes')).guideline);
  }
  expect(versions).toEqual([null, 1, 1, 2]);
  expect((await api.team.guidelines.versions()).map(({ labels }) => labels[0].description)).toEqual([
    'Stated or implied.',
    'Stated.',
  ]);
});
