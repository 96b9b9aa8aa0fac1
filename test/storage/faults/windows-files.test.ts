import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, toNamespacedPath } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeAtomically, writeDirectoryAtomically } from '../../../src/main/formats/atomic.ts';
import { createBackup } from '../../../src/main/storage/files/backups.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startProject } from '../../support/session.ts';

vi.mock('node:child_process', async (importOriginal) => ({ ...(await importOriginal()), execFile: vi.fn() }));
vi.mock('node:path', async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, toNamespacedPath: vi.fn(original.toNamespacedPath) };
});

test('SQLite gets the long-path form of the project, its cache and a staged backup', async () => {
  const { path } = await startProject('tb', ['A cough.']);
  await createBackup({ source: { path }, original: path, reason: 'manual' });
  const countCalls = (pattern) => toNamespacedPath.mock.calls.filter(([argument]) => pattern.test(argument)).length;
  expect(countCalls(/test\.assay$/)).toBeGreaterThan(0);
  // The cache is opened and attached. The staged backup is written and checked.
  expect([countCalls(/-cache$/), countCalls(/\.partial-/), countCalls(/:memory:/)]).toEqual([2, 2, 0]);
});

test('a backup is staged under a shorter path than its final one', async () => {
  const { path } = await startProject('tb', ['A cough.']);
  const stagedNames = [];
  const progress = () => stagedNames.push(...readdirSync(`${path}-backups`));
  const observer = { signal: new AbortController().signal, progress };
  const backupPath = await createBackup({ source: { path }, original: path, reason: 'manual' }, observer);
  const longestLength = Math.max(...stagedNames.map((name) => join(`${path}-backups`, name).length));
  expect(longestLength).toBeGreaterThan(path.length);
  expect(longestLength).toBeLessThan(backupPath.length);
});

test('on Windows, an export gets an owner-only ACL before any text is written', async () => {
  const directory = createTempDirectory();
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.stubEnv('USERDOMAIN', 'HOSPITAL');
  onTestFinished(() => void (platform.mockRestore(), vi.unstubAllEnvs()));
  const calls = [];
  execFile.mockImplementation((program, [, ...options], _, callback) => {
    const stagedPath = join(
      directory,
      readdirSync(directory).find((name) => name.includes('.partial-')),
    );
    const size = statSync(stagedPath).isFile() ? statSync(stagedPath).size : readdirSync(stagedPath).length;
    calls.push({ program, options, size });
    callback();
  });
  await writeAtomically(join(directory, 'gold.csv'), 'text');
  await writeDirectoryAtomically(join(directory, 'release'), [{ path: 'a.txt', content: 'text' }]);
  await writeAtomically(join(directory, 'package'), 'text', { inheritAcl: true });
  expect(calls).toEqual(
    ['F', '(OI)(CI)F'].map((rights) => ({
      program: expect.stringMatching(/\\System32\\icacls\.exe$/),
      options: ['/inheritance:r', '/grant:r', `HOSPITAL\\${userInfo().username}:${rights}`, `*S-1-3-4:${rights}`],
      size: 0,
    })),
  );
});
