import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { updatePreferences, readPreferences } from '../../../src/main/sessions/preferences.ts';
import { removePath, removePathSync, renamePath, renamePathSync } from '../../../src/main/file-operations.ts';
import { getFreeBytes, writeAtomically, writeDirectoryAtomically } from '../../../src/main/formats/atomic.ts';
import { injectFileFault, limitFreeSpace } from '../../support/file-faults.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startProject } from '../../support/session.ts';
import { runJobsInThisThread } from './support.ts';

test.for(['EPERM', 'EBUSY', 'EACCES'])('rename and remove are retried after %s', async (code) => {
  const directory = createTempDirectory();
  const [source, target] = [join(directory, 'source'), join(directory, 'target')];
  for (const [rename, remove] of [
    [renamePath, removePath],
    [renamePathSync, removePathSync],
  ]) {
    writeFileSync(source, 'text');
    const faults = ['rename', 'remove'].map((operation) => injectFileFault({ operation, code, times: 2 }));
    await rename(source, target);
    expect(readdirSync(directory)).toEqual(['target']);
    await remove(target);
    expect(existsSync(target)).toBe(false);
    expect(faults.map((fault) => fault.failureCount)).toEqual([2, 2]);
  }
});

test('ENOSPC is not retried', async () => {
  const fault = injectFileFault({ operation: 'rename', code: 'ENOSPC', times: 2 });
  await expect(writeAtomically(join(createTempDirectory(), 'gold.csv'), 'id')).rejects.toThrow('the disk is full');
  expect(fault.failureCount).toBe(1);
});

test('an export succeeds while a scanner briefly locks the new file', async () => {
  const directory = createTempDirectory();
  injectFileFault({ operation: 'rename', code: 'EPERM', path: /gold\.csv$/, times: 1 });
  injectFileFault({ operation: 'rename', code: 'EBUSY', path: /release$/, times: 1 });
  await writeAtomically(join(directory, 'gold.csv'), 'id');
  await writeDirectoryAtomically(join(directory, 'release'), [{ path: 'a.txt', content: 'text' }]);
  expect(readdirSync(directory, { recursive: true }).sort()).toEqual(['gold.csv', 'release', join('release', 'a.txt')]);
});

test('a failed export leaves no file that blocks the retry', async () => {
  const directory = createTempDirectory();
  const path = join(directory, 'gold.csv');
  const fault = injectFileFault({ operation: 'rename', code: 'EPERM' });
  await expect(writeAtomically(path, 'id')).rejects.toThrow('another program has it open');
  expect(readdirSync(directory)).toEqual([]);
  fault.clear();
  await writeAtomically(path, 'id');
  expect(readFileSync(path, 'utf8')).toBe('id');
});

test('a failed export keeps the file that it was to replace', async () => {
  const path = join(createTempDirectory(), 'gold.csv');
  writeFileSync(path, 'old');
  injectFileFault({ operation: 'rename', code: 'EPERM' });
  await expect(writeAtomically(path, 'new', { replace: true })).rejects.toThrow('could not be written');
  expect(readFileSync(path, 'utf8')).toBe('old');
});

test('an export whose second file fails leaves neither', async () => {
  const { api, decide, session } = await startProject('tb', ['A cough.']);
  runJobsInThisThread(session);
  await decide(1, 'TB');
  const directory = createTempDirectory();
  const fault = injectFileFault({ operation: 'rename', code: 'ENOSPC', path: /\.xml$/ });
  await expect(api.exports.write({ path: join(directory, 'gold.json'), format: 'label-studio' })).rejects.toThrow(
    'disk is full',
  );
  expect([fault.failureCount, readdirSync(directory)]).toEqual([1, []]);
});

test('preferences that are briefly unreadable are not overwritten with the defaults', () => {
  updatePreferences({ person: 'Coder A' });
  injectFileFault({ operation: 'read', code: 'EBUSY', path: /preferences\.json$/, times: 1 });
  updatePreferences({});
  expect(readPreferences().person).toBe('Coder A');
});

test('limitFreeSpace sets the result of getFreeBytes', () => {
  const directory = createTempDirectory();
  const limit = limitFreeSpace(7);
  expect(getFreeBytes(directory)).toBe(7);
  limit.clear();
  expect(getFreeBytes(directory)).toBeGreaterThan(7);
});
