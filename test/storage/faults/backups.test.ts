import { copyFileSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { readCopy } from '../../../src/main/storage/file.ts';
import { findExpiredBackups } from '../../../src/main/storage/files/backup-rotation.ts';
import { createBackup } from '../../../src/main/storage/files/backups.ts';
import { migrations } from '../../../src/main/storage/migrations/index.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { runCli, startProject, startSession } from '../../support/session.ts';
import { corruptTable, listDecidedIds, decideOn, findFilesContaining } from './support.ts';

afterEach(() => void vi.useRealTimers());

const NOTES = ['Zebrawood dust and a cough.', 'A fever.', 'A rash.'];
const listBackupReasons = async (api, path) => (await api.backups.list({ path })).map(({ reason }) => reason);

/** A closed project in which d1 was decided before its one backup, and d2 after. */
async function createBackedUpProject() {
  const started = await startProject('tb', NOTES);
  await started.decide(1, 'TB');
  await started.api.projects.open({ path: started.path });
  await started.decide(2, 'TB');
  await started.api.projects.close();
  return started;
}

test('a copy of the closed project file contains the whole project', async () => {
  const { api, path, project, decide } = await startProject('tb', NOTES, { live: true });
  await decide(1, 'TB');
  await api.documents.suggestion({ row: 2 });
  const readAllTables = (file) =>
    file
      .values(`SELECT name FROM main.sqlite_schema WHERE type = 'table'`)
      .map((name) => file.all(`SELECT * FROM ${name}`));
  const before = readAllTables(project);
  await api.projects.close();
  const copy = join(createTempDirectory(), 'copy.assay');
  copyFileSync(path, copy);
  const otherSession = startSession();
  await otherSession.api.projects.open({ path: copy });
  expect(readAllTables(otherSession.session.project)).toEqual(before);
});

test('rotation keeps the latest, the last of recent days, and fewer of a large project', () => {
  const times = ['09T12', '09T11', '09T10', '09T09', '08T17', '08T09', '05T17', '04T17', '03T17', '02T17'];
  const listRetained = (bytes, reason = 'automatic') => {
    const backups = times.map((time) => ({ name: time, madeAt: `2027-01-${time}:00:00Z`, reason, bytes }));
    return times.filter((time) => !findExpiredBackups(backups).some(({ name }) => name === time));
  };
  expect(listRetained(1e6)).toEqual(['09T12', '09T11', '09T10', '08T17', '05T17', '04T17', '03T17']);
  expect(listRetained(2e9)).toEqual(['09T12', '09T11', '08T17']);
  expect(listRetained(1e6, 'restore')).toEqual(['09T12', '09T11', '09T10']);
  expect(listRetained(2e9, 'manual')).toEqual(times);
  expect(listRetained(2e9, 'damaged')).toEqual(times);
});

test('commands back up what they change every ten minutes, and old backups are deleted', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-03-04T09:00Z') });
  const { api, path } = await startProject('tb', NOTES);
  const reopenAndAdvance = async (minutes, change = true) => {
    await api.projects.open({ path });
    if (change) await decideOn(api, 1);
    vi.setSystemTime(Date.now() + minutes * 60_000);
    await api.projects.close();
    return (await api.backups.list({ path })).map(({ madeAt }) => madeAt.slice(11, 16));
  };
  expect(await reopenAndAdvance(9)).toEqual(['09:00']);
  expect(await reopenAndAdvance(1)).toEqual(['09:10', '09:00']);
  expect(await reopenAndAdvance(30, false)).toEqual(['09:10', '09:00']);
  await reopenAndAdvance(0);
  expect(await reopenAndAdvance(10)).toEqual(['09:50', '09:40', '09:10']);
});

test('an open window backs up in the background, but not in its first minutes', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  const { api, path, decide, session } = await startProject('tb', NOTES, { live: true });
  const runInThreadSpy = vi.spyOn(session, 'runInThread');
  await decide(1, 'TB');
  await vi.advanceTimersByTimeAsync(100_000);
  expect(runInThreadSpy).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(30_000);
  await runInThreadSpy.mock.results[0].value;
  expect(await listBackupReasons(api, path)).toEqual(['automatic']);
  expect(session.notice).toBeNull();
});

test('a backup is a consistent snapshot despite concurrent writes', async () => {
  const { path, project, decide } = await startProject('tb', [...NOTES, ...Array(5).fill('Long. '.repeat(700_000))]);
  await decide(1, 'TB');
  const steps = [];
  const progress = () => steps.push(project.run(`INSERT INTO label_aliases VALUES (?, 'x')`, `${steps.length}`));
  const backupPath = await createBackup(
    { source: { path }, original: path, reason: 'manual' },
    { signal: new AbortController().signal, progress },
  );
  using backup = readCopy({ path: backupPath });
  expect(steps.length).toBeGreaterThan(2);
  expect([listDecidedIds(backup), backup.value('SELECT count(*) FROM label_aliases')]).toEqual([['d1'], 0]);
});

test('a restore can itself be undone, from the command line too', async () => {
  const { api, path, session } = await createBackedUpProject();
  const [{ name }] = JSON.parse((await runCli('backups', path, '--json')).stdout);
  await api.projects.open({ path });
  expect(await runCli('restore', path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Another program'),
  });
  await api.projects.close();
  expect((await runCli('restore', path, name.split(' ')[0])).stderr).toMatch(
    /^Restored .*: 3 documents, 1 decided\.\n$/,
  );
  expect(await listBackupReasons(api, path)).toEqual(['restore', 'automatic']);
  await api.backups.restore({ path });
  expect(listDecidedIds(session.project)).toEqual(['d1', 'd2']);
  await expect(api.backups.restore({ path, name: '../test.assay' })).rejects.toThrow('has no backup “../test.assay”');
});

test.each([
  ['truncated', (path) => truncateSync(path, 100_000), 'is damaged'],
  ['emptied', (path) => truncateSync(path), 'is damaged'],
  ['overwritten at its start', (path) => writeFileSync(path, readFileSync(path).fill(7, 0, 200)), 'is damaged'],
  ['deleted', rmSync, 'is missing'],
])('a project that was %s reports the error, and can be restored', async (_, applyFault, cause) => {
  const { api, path, session } = await createBackedUpProject();
  applyFault(path);
  const message = expect.stringContaining(`${path} ${cause}. Restore one of its backups`);
  await expect(api.projects.open({ path })).rejects.toMatchObject({ code: 'DAMAGED', message });
  await api.backups.restore({ path });
  expect(listDecidedIds(session.project)).toEqual(['d1']);
  expect(await listBackupReasons(api, path)).toEqual(cause === 'is missing' ? ['automatic'] : ['damaged', 'automatic']);
});

test('a corrupt table is reported when it is read, and is never backed up', async () => {
  const { api, path, session } = await createBackedUpProject();
  corruptTable(path, 'documents');
  await api.projects.open({ path });
  await expect(decideOn(api, 3)).rejects.toThrow('restore a backup');
  await expect(api.backups.make()).rejects.toThrow('is damaged');
  expect(readdirSync(`${path}-backups`)).toHaveLength(1);
  await api.backups.restore({ path });
  await decideOn(api, 3);
  expect(listDecidedIds(session.project)).toEqual(['d1', 'd3']);
});

test('a corrupt backup is rejected, and the project is unchanged', async () => {
  const { api, path } = await createBackedUpProject();
  const [backup] = await api.backups.list({ path });
  corruptTable(backup.path, 'decisions');
  const before = readFileSync(path);
  await expect(api.backups.restore({ path })).rejects.toThrow(`${backup.name} is damaged`);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a cache with a corrupt table is replaced when the project is reopened', async () => {
  const { api, path } = await createBackedUpProject();
  corruptTable(`${path}-cache`, 'known_subjects');
  await api.projects.open({ path });
  await expect(api.queue.next({ count: 1 })).rejects.toThrow('Open the project again');
  await api.projects.open({ path });
  expect(await api.queue.next({ count: 1 })).toMatchObject([{ id: 'd3' }]);
});

test('a migration starts with a backup, and one that fails changes nothing', async () => {
  const { api, path, session } = await createBackedUpProject();
  const version = migrations.length;
  onTestFinished(() => void (migrations.length = version));
  const readFileVersion = (file) => readFileSync(file).readUInt32BE(60);

  migrations.push('CREATE TABLE wards (name TEXT) STRICT; INSERT INTO nowhere VALUES (1);');
  await expect(api.projects.open({ path })).rejects.toThrow('cannot be opened');
  expect(readFileVersion(path)).toBe(version);
  migrations[version] = 'CREATE TABLE wards (name TEXT) STRICT;';
  await api.projects.open({ path });
  expect([session.project.value('PRAGMA user_version'), listDecidedIds(session.project)]).toEqual([
    version + 1,
    ['d1', 'd2'],
  ]);
  const [backup] = await api.backups.list({ path });
  expect([backup.reason, readFileVersion(backup.path)]).toEqual(['migration', version]);
});

test('a removal leaves the backups usable, without the text, and no restore brings it back', async () => {
  const { api, path, folder: directory, session } = await createBackedUpProject();
  const [first] = await api.backups.list({ path });
  await api.backups.restore({ path });
  corruptTable(await api.backups.make(), 'documents');
  copyFileSync(first.path, `${first.path}.partial-4194305-0000abcd`);
  const backupBytes = readFileSync(first.path);
  expect(findFilesContaining(`${path}-backups`, /zebrawood/i).length).toBeGreaterThan(2);

  await api.team.remove({ rows: [1], reason: 'Consent withdrawn' });
  expect(findFilesContaining(directory, /zebrawood/i)).toEqual([]);
  expect(await listBackupReasons(api, path)).toEqual(['restore', 'automatic']);
  await api.backups.restore({ path });
  expect(listDecidedIds(session.project)).toEqual(['d2']);

  // Simulates a user restoring an external copy of the backup.
  writeFileSync(first.path, backupBytes);
  await api.backups.restore({ path, name: first.name });
  expect(await api.team.removals()).toMatchObject([{ id: 'd1' }]);
  expect(findFilesContaining(directory, /zebrawood/i)).toEqual([]);
});
