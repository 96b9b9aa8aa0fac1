import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readCopy } from '../../../src/main/storage/file.ts';
import { listUnreturnedProjects } from '../../../src/main/storage/files/working-copy.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { BIN, startProject } from '../../support/session.ts';
import { listDecidedIds, decideOn } from './support.ts';

async function createSharedProject(notes) {
  const { api, path: localPath } = await startProject('tb', notes);
  await api.projects.close();
  const path = join(createTempDirectory(), 'Dropbox', 'ward.assay');
  mkdirSync(dirname(path));
  copyFileSync(localPath, path);
  return { api, path };
}

function startCommand(...args) {
  const child = spawn(process.execPath, [BIN, ...args]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

function expectReleased(path) {
  expect(readdirSync(dirname(path)).join()).not.toContain('-held-');
  expect(listUnreturnedProjects()).not.toContain(path);
}

test.skipIf(process.platform === 'win32')('SIGHUP writes a shared project back and releases it', async () => {
  const { api, path } = await createSharedProject(['A cough.']);
  const child = startCommand('serve', path);
  await once(child.stderr, 'data');
  await api.projects.open({ path });
  await decideOn(api, 1);
  await api.projects.close();
  child.stdout.destroy();
  child.stderr.destroy();
  child.kill('SIGHUP');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expectReleased(path);
  using project = readCopy({ path });
  expect(listDecidedIds(project)).toEqual(['d1']);
});

test.for([['export', '--format', 'jsonl'], ['status']])(
  '%s releases a shared project silently when its stdout is closed',
  async ([command, ...options]) => {
    const { api, path } = await createSharedProject(['A cough. '.repeat(100_000)]);
    await api.projects.open({ path });
    await decideOn(api, 1);
    await api.projects.close();
    const child = startCommand(command, path, ...options);
    child.stdout.destroy();
    const [stderr, exit] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    expect(stderr.join('')).not.toMatch(/assay:|error/i);
    expect(exit).toEqual([0, null]);
    expectReleased(path);
  },
);
