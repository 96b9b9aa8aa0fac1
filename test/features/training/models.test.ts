import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { retrainModels } from '../../../src/main/features/training/service.ts';
import { readGold } from '../../../src/main/storage/gold.ts';
import { removeModelsTrainedOn, readActiveModel } from '../../../src/main/storage/models.ts';
import { updateLabel } from '../../../src/main/storage/task.ts';
import { createKeywordNotes, topics } from '../../support/keyword-notes.ts';
import { runCli, startProject } from '../../support/session.ts';

async function createDecidedProject(notes = createKeywordNotes(30), settings = {}) {
  const started = await startProject(
    'single',
    notes.map(({ text }) => text),
    { labels: Object.keys(topics), settings },
  );
  for (const [index, row] of started.rows.entries()) await started.decide(row, ...notes[index].labels);
  return started;
}

function writeNotes(folder, ...texts) {
  const file = join(folder, 'new.jsonl');
  writeFileSync(file, texts.map((text, index) => JSON.stringify({ id: `x${index}`, text })).join('\n'));
  return file;
}

async function predict({ api, folder }, ...texts) {
  const chunks = await Array.fromAsync(await api.predict({ file: writeNotes(folder, ...texts) }));
  return chunks.flatMap(({ predictions }) => predictions);
}

test('a trained model gives the suggestions under its name, until the fast learner is chosen again', async () => {
  const started = await createDecidedProject();
  const { api } = started;
  const { name } = await api.models.train({ model: 'logistic' });
  const unlearned = await api.projects.addLabel({ name: '__proto__' });
  const [prediction] = await predict(started, '😷 wheeze');
  expect(prediction).toMatchObject({ model: name, labels: ['lung'] });
  expect(prediction.evidence).toContainEqual(
    expect.objectContaining({ label: 'lung', start: 2, end: 8, quote: 'wheeze' }),
  );
  expect(Object.entries(prediction.scores)).toContainEqual([unlearned.name, 0]);

  await api.models.use({ name: null });
  expect((await predict(started, 'wheeze'))[0].model).toMatch(/fast learner/i);
  expect(await api.models.use({ name: name.slice(-8) })).toEqual({ name });
  await api.models.remove({ name });
  expect((await api.projects.overview()).activeModel).toBeNull();
});

test('no word of the blind sample reaches a model', async () => {
  const { api, project } = await createDecidedProject(createKeywordNotes(40), { blindShare: 0.25 });
  await api.models.train({ model: 'naive-bayes' });
  const { terms } = JSON.parse(gunzipSync(readActiveModel(project).bytes).toString()).model.members[0].vectoriser;
  const listUniqueWords = (part) => readGold(project, part).map(({ row }) => `ref1x${row - 1}`);
  expect(listUniqueWords('blind')).toHaveLength(10);
  expect(terms.filter((term) => term.startsWith('ref')).sort()).toEqual(listUniqueWords('trainable').sort());
});

test('one-class gold, too little gold and an unknown model get a plain message, and change nothing', async () => {
  const { api } = await createDecidedProject(createKeywordNotes(12).map((note) => ({ ...note, labels: ['lung'] })));
  await expect(api.models.train({})).rejects.toThrow('the project has 12, all with the same answer');
  await expect(api.models.compare({})).rejects.toThrow('at least 10 gold documents each');
  await expect(api.models.train({ model: 'cnn' })).rejects.toThrow(
    'auto, text-cnn, eecan, transformer, logistic, naive-bayes, svm, forest',
  );
  expect([await api.models.list(), await api.models.studies()]).toEqual([[], { tune: null, compare: null }]);
});

test('in a coding project, training brings the coding learner up to date', async () => {
  const { api, rows, decide } = await startProject('icd', ['Asthma.']);
  await decide(rows[0], 'J45.909');
  expect(await api.models.train({})).toEqual({ name: 'Coding learner', documents: 1 });
});

test('a frozen model gives the same answers in another project, with its own rules and evaluation', async () => {
  const first = await createDecidedProject(createKeywordNotes(90), { blindShare: 0.5 });
  const { task } = await first.api.projects.overview();
  updateLabel(first.project, task.labels[2].id, { phrases: ['itchy patch'] });
  const { name } = await first.api.models.train({ model: 'svm' });
  const output = join(first.folder, 'topics.assay-model');
  await expect(first.api.models.freeze({ output: first.path, replace: true })).rejects.toThrow('must end in');
  await first.api.models.freeze({ output });

  const settings = { preparation: { lowerCase: false } };
  const second = await startProject('single', [], { labels: ['other', 'skin'], settings });
  const loaded = await second.api.models.load({ path: output });
  expect(loaded).toMatchObject({ name, active: true, addedLabels: ['heart', 'lung'] });
  expect(loaded.frozen.headlines[0]).toEqual(['Accuracy', expect.objectContaining({ value: 1 })]);
  const [[original], [transferred]] = [
    await predict(first, 'RASH, an itchy patch'),
    await predict(second, 'RASH, an itchy patch'),
  ];
  expect(transferred).toEqual({ ...original, scores: { ...original.scores, other: 0 } });
  expect(transferred.evidence.map(({ quote }) => quote)).toContain('itchy patch');

  const csv = join(second.folder, 'out.csv');
  const request = { file: writeNotes(second.folder, 'stent'), output: csv };
  expect(await second.api.models.applyToFile(request)).toMatchObject({ model: name, documents: 1 });
  expect(readFileSync(csv, 'utf8')).toMatch(new RegExp(`\nx0,heart,0,.*,${name}`));
  await expect(second.api.models.applyToFile(request)).rejects.toThrow('already exists');

  const bytes = readFileSync(output);
  const newer = gzipSync(JSON.stringify({ ...JSON.parse(gunzipSync(bytes).toString()), version: 2 }));
  const rejectionCases = [
    ['multi', bytes, 'single-label model'],
    ['tb', bytes, "none of this project's labels"],
    ['single', bytes.subarray(0, -20), 'damaged'],
    ['single', newer, 'newer version'],
  ];
  for (const [template, contents, message] of rejectionCases) {
    const { api } = await startProject(template);
    writeFileSync(output, contents);
    await expect(api.models.load({ path: output })).rejects.toThrow(message);
    expect(await api.models.list()).toEqual([]);
  }
});

test('removing a text deletes the models that were trained on it, and they can be trained again without it', async () => {
  const { api, project, session, rows } = await createDecidedProject();
  const originalModel = await api.models.train({ model: 'naive-bayes', parameters: { alpha: 0.5 } });
  const deletedModels = removeModelsTrainedOn(
    project,
    project.values('SELECT text_hash FROM subjects WHERE row = ?', rows[0]),
  );
  expect(await api.models.list()).toEqual([]);
  await api.decisions.record({ row: rows[0], answer: 'unsure' });
  await retrainModels(session, deletedModels);
  expect(await api.models.list()).toMatchObject([{ active: true, documents: 29, request: originalModel.request }]);
});

test('the command line trains with the parameters that tune prints', async () => {
  const { path } = await createDecidedProject();
  const tuned = await runCli('tune', path, '--model', 'naive-bayes');
  const flags = tuned.stderr.split('assay train PROJECT ')[1].trim().split(' ');
  const { stdout } = await runCli('train', path, ...flags, '--json');
  expect(JSON.parse(stdout)).toMatchObject({ active: true, members: [{ parameters: { alpha: 1 } }] });
  expect(await runCli('train', path, '--device', 'webgpu')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('runs on the CPU'),
  });
});
