import { expect, test } from 'vitest';
import { readAgreement } from '../../../src/main/features/team/agreement.ts';
import { readProgress } from '../../../src/main/storage/team/progress.ts';
import { recordAnswer, createNotes, startTeam } from './support.ts';

test("Krippendorff's own example, with missing answers, gives his alpha of 0.743", async () => {
  // From "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units, nominal data.
  const observers = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.'];
  const { api } = await startTeam(createNotes(12), 4, { labels: [...'12345'] });
  for (const [annotator, values] of observers.entries()) {
    for (const [index, value] of [...values].entries()) {
      if (value !== '.') await recordAnswer(api, `Coder ${'ABCD'[annotator]}`, index + 1, value);
    }
  }
  const { overall, pairs } = await api.team.agreement({});
  expect(overall.krippendorffAlpha.value).toBeCloseTo(0.743, 3);
  expect([overall.documents, pairs.length]).toEqual([11, 6]);
});

async function createTwoCoderProject() {
  const team = await startTeam(createNotes(11));
  const answersByAnnotator = { 'Coder A': 'YYYYYYNNNNY', 'Coder B': 'YYYYNNYNNNU' };
  for (const [annotator, letters] of Object.entries(answersByAnnotator)) {
    for (const [index, letter] of [...letters].entries()) {
      await recordAnswer(team.api, annotator, index + 1, { Y: 'Yes', N: 'No', U: 'unsure' }[letter], {
        seconds: index + 1,
      });
    }
  }
  return team;
}

test('adjudication, and answers changed after seeing it, leave agreement as it was', async () => {
  const { api, project, adjudicate } = await createTwoCoderProject();
  // Observed 7/10; by chance 0.6 × 0.5 + 0.4 × 0.5.
  const computeKappa = () => readAgreement(project, null).overall.cohenKappa.value;
  expect(computeKappa()).toBeCloseTo(0.4, 12);
  await adjudicate(5, 'Yes');
  await recordAnswer(api, 'Coder B', 5, 'Yes');
  await api.team.adjudication.open({ row: 6 });
  await recordAnswer(api, 'Coder B', 6, 'Yes');
  expect(computeKappa()).toBeCloseTo(0.4, 12);
});

test('a cell of the confusion matrix opens its documents', async () => {
  const { api } = await createTwoCoderProject();
  const pair = ['Coder A', 'Coder B'];
  const { confusion } = await api.team.agreement({ pair });
  expect(confusion.names).toEqual(['Yes', 'No', 'None of these']);
  expect(confusion.counts).toEqual([
    [4, 2, 0],
    [1, 3, 0],
    [0, 0, 0],
  ]);
  expect(await api.team.confused({ pair, labels: confusion.labels, row: 0, column: 1 })).toEqual([5, 6]);
});

test('in sets of labels, only the differences are confused', async () => {
  const { api, project } = await startTeam(createNotes(2), 2, { template: 'multi', labels: ['A', 'B', 'C'] });
  await recordAnswer(api, 'Coder A', 1, ['A', 'B']);
  await recordAnswer(api, 'Coder B', 1, ['C', 'A']);
  await recordAnswer(api, 'Coder A', 2, ['A', 'B']);
  await recordAnswer(api, 'Coder B', 2, ['A']);
  const { counts } = readAgreement(project, ['Coder A', 'Coder B']).confusion;
  expect(counts.slice(0, 2)).toEqual([
    [2, 0, 0, 0],
    [0, 0, 1, 1],
  ]);
});

test('progress counts time, agreement with gold, and suggestions shown against those hidden', async () => {
  const { api, project, adjudicate } = await createTwoCoderProject();
  await adjudicate(5, 'Yes');
  const [a, b, lead] = readProgress(project);
  expect(a).toMatchObject({ decided: 11, unsure: 0, medianSeconds: 6, withGold: { matched: 8, of: 8 } });
  expect(b).toMatchObject({ decided: 11, unsure: 1, withGold: { matched: 7, of: 8 } });
  expect(lead).toMatchObject({ decided: 0, adjudicated: 1 });

  const solo = await startTeam(createNotes(3), 1, { settings: { suggestions: false } });
  const labels = await solo.api.decisions.labelIds(['Yes']);
  solo.project.cache.run('INSERT INTO known_subjects VALUES (3, 0)');
  solo.project.cache.run('INSERT INTO suggested_labels VALUES (3, ?)', JSON.stringify(labels));
  await recordAnswer(solo.api, 'Coder A', 1, 'Yes', { shown: { source: 'Rules', labels } });
  await recordAnswer(solo.api, 'Coder A', 2, 'No', { shown: { source: 'Rules', labels } });
  await recordAnswer(solo.api, 'Coder A', 3, 'No');
  expect(readProgress(solo.project)[0]).toMatchObject({
    accepted: { matched: 1, of: 2 },
    blind: { matched: 0, of: 1 },
  });
  expect(await api.team.people()).toEqual(['Coder A', 'Coder B', 'Lead']);
});
