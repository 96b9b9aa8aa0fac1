import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCopy } from '../../../src/main/storage/file.ts';
import { listBackups, createBackup } from '../../../src/main/storage/files/backups.ts';
import { injectFileFault } from '../../support/file-faults.ts';
import { runCli, startProject } from '../../support/session.ts';
import { corruptTable, listDecidedIds, decideOn, runJobsInThisThread } from './support.ts';

const NOTES = ['A cough.', 'A fever.', 'A rash.'];

async function createBackups(path, count, reason = 'automatic') {
  const paths = [];
  while (paths.length < count) paths.push(await createBackup({ source: { path }, original: path, reason }));
  return paths;
}

function readDecidedIds(path) {
  using backup = readCopy({ path });
  return listDecidedIds(backup);
}

const listPaths = (path, reason) =>
  listBackups(path).flatMap((backup) => (backup.reason === reason ? backup.path : []));

test('repeated restores keep the only backup of the latest decisions, and rotate the redundant ones', async () => {
  const { api, path, decide, session } = await startProject('tb', NOTES);
  await decide(1, 'TB');
  await createBackups(path, 1);
  const [{ name }] = listBackups(path);
  await decide(2, 'TB');
  for (let count = 0; count < 6; count++) await api.backups.restore({ path, name });
  expect(listPaths(path, 'restore').map(readDecidedIds)).toEqual([['d1'], ['d1'], ['d1'], ['d1', 'd2']]);

  await api.backups.restore({ path, name: listBackups(path).findLast(({ reason }) => reason === 'restore').name });
  expect(listDecidedIds(session.project)).toEqual(['d1', 'd2']);
  await createBackups(path, 1);
  expect(listPaths(path, 'restore')).toHaveLength(3);
});

test('of several expired backups with the same unique decision, the newest stays', async () => {
  const { api, path, decide } = await startProject('tb', NOTES);
  await createBackups(path, 1, 'manual');
  const [{ name }] = listBackups(path);
  await decide(1, 'TB');
  const withDecision = await createBackups(path, 3, 'restore');
  await api.backups.restore({ path, name });
  const [replacedPath] = listPaths(path, 'restore');
  await createBackups(path, 3, 'restore');
  expect(withDecision).not.toContain(replacedPath);
  expect(listPaths(path, 'restore').slice(3)).toEqual([replacedPath]);
});

test('the labels of a withdrawn import do not keep a backup from rotating', async () => {
  const { api, path, folder: directory, session } = await startProject('tb');
  runJobsInThisThread(session);
  const source = join(directory, 'notes.csv');
  writeFileSync(source, 'id,text,label\nn1,A cough.,TB\n');
  const { batch } = await api.imports.run({ paths: [source] });
  const [backupPath] = await createBackups(path, 1, 'restore');
  expect(readDecidedIds(backupPath)).toEqual(['n1']);
  await api.imports.withdraw({ batch });
  await createBackups(path, 3, 'restore');
  expect(listPaths(path, 'restore')).not.toContain(backupPath);
});

test('manual backups are never rotated', async () => {
  const { api, path, session } = await startProject('tb', NOTES);
  runJobsInThisThread(session);
  const paths = [];
  while (paths.length < 5) paths.unshift(await api.backups.make());
  await createBackups(path, 4);
  expect(listPaths(path, 'manual')).toEqual(paths);
});

test('an unreadable backup is neither deleted nor trusted to contain a decision', async () => {
  const { api, path, decide } = await startProject('tb', NOTES);
  await createBackups(path, 1, 'manual');
  const [{ name }] = listBackups(path);
  await decide(1, 'TB');
  const [intactPath] = await createBackups(path, 1, 'restore');
  await api.backups.restore({ path, name });
  const [corruptPath] = listPaths(path, 'restore');
  for (const table of ['decisions', 'sqlite_autoindex_decisions_1']) corruptTable(corruptPath, table);
  await createBackups(path, 4, 'restore');
  expect(listPaths(path, 'restore').slice(3)).toEqual([corruptPath, intactPath]);
});

test('a backup succeeds while an expired one is locked, and the next one rotates it', async () => {
  const { path } = await startProject('tb', NOTES);
  await createBackups(path, 3, 'restore');
  const fault = injectFileFault({ operation: 'remove', code: 'EPERM', path: /restore \w+\.assay$/ });
  await createBackups(path, 1, 'restore');
  expect(listBackups(path)).toHaveLength(4);
  fault.clear();
  await createBackups(path, 1, 'restore');
  expect(listBackups(path)).toHaveLength(3);
});

test('backups are listed with their counts of documents and current decisions', async () => {
  const { api, path } = await startProject('tb', NOTES);
  const [corruptPath] = await createBackups(path, 1, 'manual');
  corruptTable(corruptPath, 'current_decisions');
  await decideOn(api, 1);
  await createBackups(path, 1, 'manual');
  await decideOn(api, 1, 'Non-TB');
  await decideOn(api, 2);
  await createBackups(path, 1, 'manual');
  expect((await api.backups.list({ path })).map(({ counts }) => counts)).toEqual([
    { documentCount: 3, decisionCount: 2 },
    { documentCount: 3, decisionCount: 1 },
    null,
  ]);
  expect((await runCli('backups', path)).stdout).toMatch(
    /3 documents +2 decisions\n.*3 documents +1 decision\n.*unreadable\n$/,
  );
  expect(readdirSync(`${path}-backups`)).toHaveLength(3);
});
