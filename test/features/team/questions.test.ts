import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRelease, readReleasedAnswers } from '../../../src/main/storage/team/releases.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { addBatch, startSession } from '../../support/session.ts';
import { createNotes, openPackageCopy } from './support.ts';

/** A project with the questions `label` (Yes, No) and `site` (Lung, No), in which two annotators decide each note. */
async function createTwoQuestionProject() {
  const directory = createTempDirectory();
  const { api, session } = startSession();
  await api.projects.create({
    path: join(directory, 'form.assay'),
    template: 'single',
    labels: ['Yes', 'No'],
    questions: [{ name: 'site', type: 'choice', labels: ['Lung', 'No'] }],
    settings: { annotators: 2, blindShare: 0 },
  });
  addBatch(session.project, createNotes(2));
  const { questions } = (await api.projects.overview()).form;
  const getLabels = (question) => questions.find(({ id }) => id === question).labels;
  const getLabelId = (question, labelName) => getLabels(question).find(({ name }) => name === labelName).id;
  const recordAnswers = async (annotator, namesByQuestion, client = api) => {
    await client.session.setAnnotator({ name: annotator });
    const answers = Object.entries(namesByQuestion).map(([question, name]) => [
      question,
      name === 'unsure' ? name : { labels: [getLabelId(question, name)] },
    ]);
    return client.decisions.record({ row: 1, answers: Object.fromEntries(answers) });
  };
  const readOutcomes = () =>
    Promise.all(
      ['label', 'site'].map(async (question) => {
        const { state, answer, provenance } = (await api.team.history({ row: 1, question })).outcome;
        return answer ? `${provenance} ${getLabels(question).find(({ id }) => id === answer.labels[0]).name}` : state;
      }),
    );
  const adjudicate = (question, name) =>
    api.team.adjudication.record({ row: 1, question, labels: [getLabelId(question, name)] });
  return { directory, api, project: session.project, getLabelId, recordAnswers, readOutcomes, adjudicate };
}

test('a disputed question does not hold back the gold of another', async () => {
  const { api, project, recordAnswers, readOutcomes, adjudicate } = await createTwoQuestionProject();
  await recordAnswers('A', { label: 'Yes', site: 'Lung' });
  expect(await readOutcomes()).toEqual(['partial', 'partial']);
  await recordAnswers('B', { label: 'Yes', site: 'No' });
  expect(await readOutcomes()).toEqual(['unanimous Yes', 'conflict']);
  expect((await api.projects.overview()).counts).toMatchObject({ documents: 2, undecided: 1, gold: 1, conflicts: 0 });
  expect(await api.documents.list({ filter: {}, count: 9 })).toMatchObject([{ state: 'gold' }, { state: 'undecided' }]);
  expect(await api.team.adjudication.list({ count: 9 })).toEqual([]);
  expect(await api.team.adjudication.list({ count: 9, question: 'site' })).toMatchObject([{ row: 1 }]);
  const getAgreement = async (question) => (await api.team.agreement({ pair: null, question })).confusion.counts;
  expect([(await getAgreement('label'))[0], (await getAgreement('site'))[0]]).toEqual([
    [1, 0],
    [0, 1, 0],
  ]);

  const countReleased = async (name) => {
    await api.team.releases.create({ name });
    return ['label', 'site'].map((id) => [...readReleasedAnswers(project, findRelease(project, name).row, id)].length);
  };
  expect(await countReleased('v1')).toEqual([1, 0]);
  await adjudicate('site', 'Lung');
  expect(await readOutcomes()).toEqual(['unanimous Yes', 'adjudicated Lung']);
  expect(await countReleased('v2')).toEqual([1, 1]);
});

test('each question is adjudicated, reopened and outdated separately', async () => {
  const { api, recordAnswers, readOutcomes, adjudicate } = await createTwoQuestionProject();
  await recordAnswers('A', { label: 'Yes', site: 'Lung' });
  await recordAnswers('B', { label: 'No', site: 'unsure' });
  expect(await readOutcomes()).toEqual(['conflict', 'unsure']);
  await adjudicate('label', 'No');
  await adjudicate('site', 'Lung');
  await api.team.adjudication.undo({ row: 1, question: 'label' });
  expect(await readOutcomes()).toEqual(['conflict', 'adjudicated Lung']);

  await adjudicate('label', 'Yes');
  await recordAnswers('B', { site: 'No' });
  expect(await readOutcomes()).toEqual(['adjudicated Yes', 'conflict']);
  await api.decisions.undo();
  expect(await readOutcomes()).toEqual(['adjudicated Yes', 'adjudicated Lung']);
});

test('a work package and its return carry every question', async () => {
  const { directory, api, recordAnswers, readOutcomes } = await createTwoQuestionProject();
  await recordAnswers('A', { label: 'Yes', site: 'Lung' });
  const { packages } = await api.team.packages.write({ people: ['B'], folder: directory, passphrase: null });
  const copy = await openPackageCopy(directory, packages[0]);
  expect((await copy.api.projects.overview()).form).toEqual((await api.projects.overview()).form);
  await recordAnswers('B', { label: 'No', site: 'Lung' }, copy.api);
  expect(await api.team.packages.merge({ paths: [await copy.send()] })).toMatchObject({ documents: { conflict: 1 } });
  expect(await readOutcomes()).toEqual(['conflict', 'unanimous Lung']);
});

test('an answer is rejected for an unknown question, or with the label of another question', async () => {
  const { api, getLabelId } = await createTwoQuestionProject();
  const answer = { labels: [getLabelId('label', 'No')] };
  await expect(api.decisions.record({ row: 1, answers: { side: answer } })).rejects.toThrow('no question “side”');
  await expect(api.decisions.record({ row: 1, answers: { site: answer } })).rejects.toThrow('not in this project');
});
