import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retrainIfDue } from '../../../src/main/features/training/service.ts';
import { readTrainingGold } from '../../../src/main/storage/training.ts';
import { loadRuntime } from '../../../src/main/ml/tensor/runtime.ts';
import { startProject } from '../../support/session.ts';
import { predictTexts, small, createTopicProject } from './support.ts';
import { getEngine } from '../../../src/main/features/labelling/service.ts';

const useless = { ...small, parameters: { ...small.parameters, rate: 1e-9, epochs: 1 } };

test('a network gives the suggestions with their words, here, frozen in another project and as ONNX', async () => {
  const started = await createTopicProject();
  const { api, folder: directory } = started;
  const { name, validation } = await api.models.train(small);
  expect(validation.documents).toBeGreaterThan(0);
  const [prediction] = await predictTexts(started, '😷 ward visit wheeze sputum inhaler');
  expect(prediction).toMatchObject({ model: name, labels: ['lung'] });
  expect(['wheeze', 'sputum', 'inhaler']).toContain(prediction.evidence.find(({ weight }) => weight === 1).quote);

  const output = join(directory, 'lung.assay-model');
  await api.models.freeze({ output });
  const other = await startProject('single');
  await other.api.models.load({ path: output });
  expect(await predictTexts(other, '😷 ward visit wheeze sputum inhaler')).toEqual([prediction]);

  await api.models.exportOnnx({ name, output: join(directory, 'onnx') });
  const read = (file) => readFileSync(join(directory, 'onnx', file));
  const vocabulary = String(read('vocabulary.txt')).split('\n');
  const ids = Int32Array.from(['ward', 'visit', 'wheeze', 'sputum', 'inhaler'], (word) =>
    vocabulary.indexOf(word),
  ).filter((id) => id > 0);
  const { InferenceSession, Tensor } = await loadRuntime();
  const { probabilities } = await (
    await InferenceSession.create(read('model.onnx'))
  ).run({
    ids: new Tensor(ids, [1, ids.length]),
    mask: new Tensor(new Float32Array(ids.length).fill(1), [1, ids.length, 1]),
  });
  const { labels } = JSON.parse(String(read('config.json')));
  expect(probabilities.data[labels.indexOf('lung')]).toBeCloseTo(prediction.scores.lung, 5);
});

test('a job continues on new decisions, and starts afresh once one that it learned is changed', async () => {
  const { api, project, decide, decideMore } = await createTopicProject();
  await api.models.train(small);
  await decideMore(12);
  expect((await api.models.train(small)).network.story).toMatch(/^Continued .* on \d+ new decisions/);
  await decideMore(6);
  await decide(readTrainingGold(project).find(({ heldOut }) => !heldOut).row);
  expect((await api.models.train(small)).network.story).toMatch(/^Started afresh.*withdrawn or changed/);
});

test('a cancelled job resumes, and ends with the model of a run that was never stopped', async () => {
  const { api, session } = await createTopicProject();
  const long = { ...small, parameters: { ...small.parameters, epochs: 30 } };
  const stop = session.subscribe(() => {
    const [job] = session.jobs.list();
    if (job?.losses?.validation.length) void session.jobs.cancel(job.id);
  });
  await expect(api.models.train(long)).rejects.toThrow('Cancelled');
  stop();
  const resumed = await api.models.train(await api.models.interrupted());
  expect(resumed.network.story).toMatch(/^Resumed after epoch/);
  expect(await api.models.interrupted()).toBeNull();
  expect((await api.models.train({ ...long, afresh: true })).name).toBe(resumed.name);
});

test('a scheduled model becomes active only if it is no worse, and one that is asked for always does', async () => {
  const { api, session, decideMore } = await createTopicProject();
  const good = await api.models.train({ model: 'logistic' });
  await api.models.setRetraining({ every: 3, request: useless });
  await decideMore(2);
  expect(await retrainIfDue(session)).toBeUndefined();
  await decideMore(1);
  expect(await retrainIfDue(session)).toContain(`${good.name} stays active. On `);
  expect((await api.models.list()).map(({ active }) => active)).toEqual([false, true]);

  const requested = await api.models.train(useless);
  expect(requested).toMatchObject({
    active: true,
    report: expect.arrayContaining([expect.stringContaining('roll back')]),
  });
  await api.models.setRetraining({ every: 1, request: { model: 'svm' } });
  await decideMore(1);
  expect(await retrainIfDue(session)).toMatch(/^SVM \w+ now gives the suggestions/);
});

test('a frozen model that is active is not replaced', async () => {
  const { api, folder: directory } = await createTopicProject();
  await api.models.train(useless);
  const { name } = await api.models.freeze({ output: join(directory, 'a.assay-model') });
  await api.models.load({ path: join(directory, 'a.assay-model') });
  const better = await api.models.train({ model: 'logistic', ifNoWorse: true });
  expect(better).toMatchObject({ active: false, report: [expect.stringContaining(`${name} stays active`)] });
});

test('pre-labels alone can train a network, without the blind sample and without a score', async () => {
  const texts = Array.from(
    { length: 60 },
    (_, index) => `Diagnosis: ${index % 2 ? 'pulmonary tuberculosis' : 'asthma'}. Bed x${index}.`,
  );
  const started = await startProject('tb', texts, { settings: { blindShare: 0.2 } });
  const model = await started.api.models.train(small);
  expect(model).toMatchObject({ documents: 0, validation: null });
  expect(model.network.preLabels).toBeGreaterThan(30);
  expect(started.project.value('SELECT count(*) FROM model_texts JOIN subjects USING (text_hash) WHERE blind')).toBe(0);
  expect((await predictTexts(started, 'Diagnosis: pulmonary tuberculosis.'))[0].labels).toEqual(['TB']);
  await expect(started.api.models.train({ ...small, preLabels: false })).rejects.toThrow('Training needs two labels');
});

test("removing a document takes its words out of the network and the network's checkpoint", async () => {
  const { api, project, path, notes, rows } = await createTopicProject();
  const { row } = readTrainingGold(project).find(({ heldOut }) => !heldOut);
  const [word] = notes[rows.indexOf(row)].text.match(/ref\w+/);
  const containsText = () => ['-cache', '-cache-wal'].some((ending) => readFileSync(path + ending).includes(word));
  const { name } = await api.models.train({ ...small, parameters: { ...small.parameters, tTest: false } });
  expect(containsText()).toBe(true);
  await api.team.remove({ rows: [row], reason: 'Consent withdrawn' });
  expect(containsText()).toBe(false);
  expect(await api.models.list()).toMatchObject([{ active: true, name: expect.not.stringMatching(name) }]);
});

test('the CPU takes over from a device that fails, and says so', async () => {
  const { api } = await createTopicProject(30);
  const { network, report } = await api.models.train({
    ...small,
    device: process.platform === 'darwin' ? 'dml' : 'coreml',
  });
  expect(network.device).toBe('CPU');
  expect(report[0]).toContain('failed, so the CPU took over');
});

test('labelling goes on with the fast learner when a network cannot run, and says so', async () => {
  const { api, session, project, rows } = await createTopicProject(60, { live: true });
  const { name } = await api.models.train(small);
  await expect
    .poll(async () => (await api.documents.suggestion({ row: rows[100] })).source, { timeout: 20_000 })
    .toBe(name);

  const { host } = session;
  const { launch } = host;
  host.launch = (_, env) => launch(join(import.meta.dirname, 'missing.js'), env);
  await api.projects.open({ path: project.path });
  await expect.poll(() => getEngine(session).state.modelProblem, { timeout: 20_000 }).toContain(`${name} cannot run`);
  expect((await api.documents.suggestion({ row: rows[100] })).source).toMatch('the fast learner');
  await expect(api.models.train(small)).rejects.toThrow('inference process stopped');
});

test('a request that cannot be met is refused by its cause', async () => {
  const { api } = await createTopicProject(0);
  await expect(api.models.train({ model: 'cnn' })).rejects.toThrow('auto, text-cnn, eecan');
  await expect(api.models.train({ ...small, parameters: { width: 3 } })).rejects.toThrow('no parameter “width”');
  await expect(api.models.setRetraining({ every: 5, request: { model: 'svm', device: 'cuda' } })).rejects.toThrow(
    'runs on the CPU',
  );
});
