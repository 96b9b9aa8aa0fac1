import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getHomePath } from '../../../src/main/paths.ts';
import { writeCountingEncoder } from '../../support/encoder.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startProject } from '../../support/session.ts';
import { predictTexts, createTopicProject } from './support.ts';
import { tinyCases } from './transformer-parity.ts';

// Each test starts several processes.
vi.setConfig({ testTimeout: 180_000 });

const request = { model: 'transformer', device: 'cpu', parameters: { epochs: 8, rate: 0.005, patience: 8 } };

/** Copies the encoder into the install directory, which avoids the process that would validate it. */
function install(directory, name) {
  const target = getHomePath('encoders', name);
  cpSync(directory, target, { recursive: true });
  onTestFinished(() => rmSync(target, { recursive: true, force: true }));
}

test('a cancelled transformer resumes, and ends as a run that was never stopped', async () => {
  const { api, session } = await createTopicProject(45);
  install(tinyCases.ELECTRA.folder, 'tiny');
  let notice;
  const stop = session.subscribe(() => {
    const [job] = session.jobs.list();
    notice ??= job?.notice;
    if (job?.losses?.validation.length) void session.jobs.cancel(job.id);
  });
  await expect(api.models.train(request)).rejects.toThrow('Cancelled');
  stop();
  expect(notice).toMatch(/^Training the top layer for up to 8 epochs takes about/);
  const { name, network } = await api.models.train(request);
  expect(network.story).toMatch(/^Resumed after epoch/);
  expect((await api.models.train({ ...request, afresh: true })).name).toBe(name);
});

test('a transformer is estimated and blended, and answers alike when frozen, without its encoder', async () => {
  const started = await createTopicProject();
  const { api, folder: directory } = started;
  install(tinyCases.ALBERT.folder, 'tiny');
  expect((await api.models.estimate(request)).settings).toMatchObject({ layers: 1, epochs: 8 });
  const { name, members } = await api.models.train(request);
  expect(members.map(({ title }) => title)).toEqual(['Transformer', 'Logistic regression']);

  await api.encoders.remove({ name: 'tiny' });
  const text = '😷 ward visit wheeze sputum';
  const predictions = await predictTexts(started, text);
  expect(predictions[0]).toMatchObject({ model: name, labels: ['lung'] });
  for (const { quote } of predictions[0].evidence) expect(text.split(' ')).toContain(quote);
  expect(predictions[0].evidence).not.toEqual([]);

  const output = join(directory, 'lung.assay-model');
  await api.models.freeze({ output });
  const other = await startProject('single');
  await other.api.models.load({ path: output });
  expect(await predictTexts(other, text)).toEqual(predictions);

  await api.models.exportOnnx({ name, output: join(directory, 'onnx') });
  expect(JSON.parse(readFileSync(join(directory, 'onnx', 'tokenizer.json'), 'utf8')).model.type).toBe('Unigram');
});

test('an encoder that cannot serve is refused before any job starts', async () => {
  const { api } = await startProject('single');
  await expect(api.models.train(request)).rejects.toThrow('A transformer needs an encoder');
  const name = 'counting';
  install(writeCountingEncoder(createTempDirectory()), name);
  await expect(api.models.train({ ...request, encoder: name })).rejects.toThrow('cannot be fine-tuned');
  await expect(api.models.train({ ...request, encoder: 'absent' })).rejects.toThrow('is not installed');
  await expect(api.models.train({ model: 'svm', encoder: name })).rejects.toThrow('uses no encoder');
  await expect(api.models.train({ ...request, parameters: { layers: 'top' } })).rejects.toThrow('a number of layers');
});
