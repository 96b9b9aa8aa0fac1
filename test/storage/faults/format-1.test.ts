// Files written by Assay 0.1.0, read through the API only. fixtures/README.md describes them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { getBackupDirectory } from '../../../src/main/storage/sidecar-files.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startSession } from '../../support/session.ts';
import { runJobsInThisThread } from './support.ts';

const TASKS = ['tb', 'icd', 'disease', 'screening', 'publication-type', 'padua', 'single', 'multi'];
const PACKAGED_TASKS = ['tb', 'icd', 'padua'];
const MODELS = [
  ...['auto', 'logistic', 'naive-bayes', 'svm', 'forest', 'text-cnn'].map((name) => [name, 'tb']),
  ['multi-logistic', 'multi'],
  ['padua', 'padua'],
];

const readFixture = (name) =>
  brotliDecompressSync(readFileSync(join(import.meta.dirname, 'fixtures/format-1', `${name}.br`)));
const readExpected = (name) => JSON.parse(readFixture(`${name}.json`).toString());

function extractFixture(name, path = join(createTempDirectory(), `${name}.assay`)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, readFixture(name));
  return path;
}

function createApi() {
  const { api, session } = startSession();
  runJobsInThisThread(session);
  return api;
}

async function openFixture(name) {
  const api = createApi();
  await api.projects.open({ path: extractFixture(name) });
  return api;
}

function parseRows(name, text) {
  if (name.endsWith('.csv')) return Papa.parse(text, { header: true, skipEmptyLines: true }).data;
  return JSON.parse(`[${text.trim().replaceAll('\n', ',')}]`);
}

/** The file at `path` may have additional fields, but must have the same rows and every field of `expectedText`. */
function expectSameFields(path, expectedText) {
  expect(parseRows(path, readFileSync(path, 'utf8')), path).toMatchObject(parseRows(path, expectedText));
}

async function expectExports(api, expectedFiles) {
  const directory = createTempDirectory();
  for (const name of ['gold.jsonl', 'gold.csv', 'decisions.jsonl', 'decisions.csv']) {
    const [scope, format] = name.split('.');
    await api.exports.write({ format, scope, path: join(directory, name), all: true });
    expectSameFields(join(directory, name), expectedFiles[name]);
  }
}

test.for(TASKS)('a %s project exports the same fields, and its release keeps its checksum', async (task) => {
  const { exports, release } = readExpected(task);
  const api = await openFixture(`${task}-project`);
  await expectExports(api, exports);

  expect(await api.team.releases.list()).toMatchObject([{ name: 'v1', facts: { checksum: release.checksum } }]);
  const directory = join(createTempDirectory(), 'v1');
  await api.team.releases.export({ name: 'v1', folder: directory });
  for (const [name, text] of Object.entries(release.files)) expectSameFields(join(directory, name), text);
});

test.for(PACKAGED_TASKS)('a %s work package unpacks', async (task) => {
  const { passphrase, unpacked } = readExpected(task);
  const api = createApi();
  const project = join(createTempDirectory(), 'unpacked.assay');
  await api.team.packages.open({ path: extractFixture(`${task}-package`), project, passphrase });
  await expectExports(api, unpacked);
  expect(await api.team.packages.origin()).toEqual({ person: 'Coder C', encrypted: passphrase !== null });
});

test.for(PACKAGED_TASKS.flatMap((task) => ['return', 'copy'].map((kind) => [task, kind])))(
  'a %s %s merges once, and is left unchanged',
  async ([task, kind]) => {
    const { passphrase, merged } = readExpected(task);
    const api = await openFixture(`${task}-project`);
    const path = extractFixture(`${task}-${kind}`);
    await api.team.packages.merge({ paths: [path], passphrase });
    await api.team.packages.merge({ paths: [path], passphrase });
    await expectExports(api, merged);
    expect(readFileSync(path).equals(readFixture(`${task}-${kind}`))).toBe(true);
  },
);

test('a backup restores over a migrated project', async () => {
  const { backupName, exports } = readExpected('tb');
  const path = extractFixture('tb-copy');
  extractFixture('tb-backup', join(getBackupDirectory(path), backupName));
  const api = createApi();
  await api.projects.open({ path });
  await api.backups.restore({ path, name: backupName });
  await expectExports(api, exports);
});

test('a format 1 backup is counted and searched as it is, and a removal wipes it', async () => {
  const path = extractFixture('tb-project');
  const api = createApi();
  await api.projects.open({ path });
  const { counts, batches } = await api.projects.overview();
  const { id, text } = await api.documents.open({ row: 1 });
  const [backup] = await api.backups.list({ path });
  expect(backup).toMatchObject({ reason: 'migration', counts: { documentCount: counts.documents } });
  expect(backup.counts.decisionCount).toBeGreaterThan(counts.gold);

  const countInBackup = () => readFileSync(join(getBackupDirectory(path), backup.name), 'utf8').split(text).length - 1;
  await api.imports.withdraw({ batch: batches[0].row, decidedToo: true });
  expect(countInBackup()).toBeGreaterThan(0);
  await api.team.remove({ ids: [id], reason: 'Consent withdrawn' });
  expect(countInBackup()).toBe(0);
});

test.for(MODELS)('a frozen %s model predicts the same in a new %s project', async ([name, template]) => {
  const { input, predictions: expected } = readExpected(`${name}-model`);
  const directory = createTempDirectory();
  const file = join(directory, 'new.jsonl');
  writeFileSync(file, input);
  // A network runs in the inference process, which only a worker thread can reach.
  const api = name === 'text-cnn' ? startSession().api : createApi();
  await api.projects.create({ path: join(directory, 'new.assay'), template });
  await api.models.load({ path: extractFixture(`${name}-model`, join(directory, 'frozen.assay-model')) });
  const actual = (await Array.fromAsync(await api.predict({ file }))).flatMap((chunk) => chunk.predictions);

  // Evidence comes from the rules and the terminology, which are not part of a frozen model.
  const matchScores = (scores) =>
    Object.fromEntries(Object.entries(scores).map(([label, score]) => [label, expect.closeTo(score, 3)]));
  expect(actual).toMatchObject(expected.map(({ id, labels, scores }) => ({ id, labels, scores: matchScores(scores) })));
});

test('a migration that is killed before it commits leaves the format 1 file intact', async () => {
  const path = extractFixture('icd-project');
  const { signal } = spawnSync(process.execPath, [join(import.meta.dirname, 'interrupt-migration.ts'), path]);
  if (process.platform !== 'win32') expect(signal).toBe('SIGKILL');
  expect(statSync(`${path}-wal`).size).toBeGreaterThan(0);
  expect(readFileSync(path).equals(readFixture('icd-project'))).toBe(true);

  const api = createApi();
  await api.projects.open({ path });
  await expectExports(api, readExpected('icd').exports);
});
