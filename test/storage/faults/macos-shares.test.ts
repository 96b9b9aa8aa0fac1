import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Database from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { readCopy } from '../../../src/main/storage/file.ts';
import { listBackups } from '../../../src/main/storage/files/backups.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startProject } from '../../support/session.ts';
import { listDecidedIds, decideOn, findFilesContaining, runJobsInThisThread } from './support.ts';

// Files below "Dropbox" are opened through a VFS without shared memory, as SQLite does on macOS for network mounts.
vi.mock('better-sqlite3', async (importOriginal) => {
  process.env.SQLITE_USE_URI = '1';
  const { default: Original } = await importOriginal();
  return {
    default: class extends Original {
      constructor(path, options) {
        super(path.includes('Dropbox') ? `${pathToFileURL(path)}?vfs=unix-none` : path, options);
      }
    },
  };
});

test.skipIf(process.platform === 'win32')(
  'a project on a share without shared memory is written back, backed up, restored and wiped',
  async () => {
    const { api, session, path: localPath } = await startProject('tb', ['Zebrawood dust.', 'A fever.', 'A rash.']);
    runJobsInThisThread(session);
    await api.projects.close();
    const directory = join(createTempDirectory(), 'Dropbox');
    mkdirSync(directory);
    const path = join(directory, 'ward.assay');
    copyFileSync(localPath, path);
    const plainConnection = new Database(path);
    expect(() => plainConnection.pragma('user_version')).toThrow('unable to open');
    plainConnection.close();

    await api.projects.open({ path });
    await decideOn(api, 2);
    await api.projects.close();
    expect(session.notice).toBeNull();
    {
      using project = readCopy({ path });
      expect(listDecidedIds(project)).toEqual(['d2']);
    }
    const [{ name, counts }] = await api.backups.list({ path });
    expect(counts).toEqual({ documentCount: 3, decisionCount: 1 });

    await api.projects.open({ path });
    await decideOn(api, 3);
    await api.backups.restore({ path, name });
    expect(listDecidedIds(session.project)).toEqual(['d2']);

    await api.team.remove({ rows: [1], reason: 'Consent withdrawn' });
    await api.projects.close();
    expect(listBackups(path).map(({ reason }) => reason)).toEqual(['restore', 'automatic']);
    expect(findFilesContaining(directory, /zebrawood/i)).toEqual([]);
    expect(readdirSync(directory).join()).not.toContain('-held-');
  },
);

test('commits use F_FULLFSYNC where the system has it', async () => {
  const { project } = await startProject('tb');
  expect([project.value('PRAGMA fullfsync'), project.cache.value('PRAGMA fullfsync')]).toEqual([1, 1]);
});
