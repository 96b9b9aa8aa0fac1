import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { getLogPath, logError, logEvent } from '../../src/main/logging.ts';
import { JobRegistry } from '../../src/main/workers/job-registry.ts';
import { UserError } from '../../src/shared/errors.ts';
import { createTempDirectory } from '../support/directories.ts';
import { startProject } from '../support/session.ts';

const NOTE = 'Zebulon has tuberculosis';
const NOTE_PATTERN = /zebulon|tuberculosis|A15/i;
const readLog = () => readFileSync(getLogPath(), 'utf8');

beforeEach(() => void vi.stubEnv('ASSAY_HOME', createTempDirectory()));

test('an error is logged with its type, code, frames and cause, and without directories', () => {
  const cause = Object.assign(new RangeError(NOTE), { code: 'ENOSPC', path: NOTE });
  const throwTypeError = () => new TypeError(NOTE, { cause });
  logError('test', throwTypeError());
  expect(readLog()).toMatch(/error test: TypeError\n {4}at throwTypeError \(logging\.test\.ts:\d+:\d+\)/);
  expect(readLog()).toContain('caused by RangeError ENOSPC');
  expect(readLog()).not.toMatch(NOTE_PATTERN);
  expect(readLog()).not.toContain(import.meta.dirname);
});

test.for([
  ['a user error', () => new UserError(NOTE)],
  ['a message that looks like a frame', () => new Error('x\n    at Zebulon (tuberculosis.js:1:1)')],
  ['a name and a code', () => Object.assign(new Error(), { name: NOTE, code: 'A15' })],
  ['a replaced message', () => Object.assign(structuredClone(new Error(`x\n    at ${NOTE}`)), { message: 'y' })],
  ['a thrown string', () => NOTE],
  ['a cause that is an object', () => new Error('x', { cause: { text: NOTE } })],
])('note text in %s is not logged', ([, createError]) => {
  logError('test', createError());
  expect(readLog()).toContain('error test: ');
  expect(readLog()).not.toMatch(NOTE_PATTERN);
});

test('a job is logged with its kind, outcome and duration, and without its title', async () => {
  const jobs = new JobRegistry(() => {});
  await jobs.run('import', NOTE, async () => {});
  await expect(jobs.run('export', NOTE, async () => JSON.parse(NOTE))).rejects.toThrow(/Zebulon/);
  expect(readLog()).toMatch(/job import finished after \d+ ms/);
  expect(readLog()).toMatch(/job export failed after \d+ ms: SyntaxError/);
  expect(readLog()).not.toMatch(NOTE_PATTERN);
});

test('a failed procedure is logged by name, without its input', async () => {
  const { api } = await startProject('single', [NOTE], { labels: ['yes'] });
  await expect(api.decisions.labelIds([NOTE])).rejects.toThrow(/Zebulon/);
  expect(readLog()).toContain('procedure decisions.labelIds: UserError');
  expect(readLog()).not.toMatch(NOTE_PATTERN);
});

test('the log rotates at 1 MiB, and keeps one older file', () => {
  for (let index = 0; index < 3500; index++) logEvent(`${'x'.repeat(1000)} ${index}`);
  const directory = dirname(getLogPath());
  expect(readdirSync(directory).sort()).toEqual(['assay.log', 'assay.old.log']);
  expect(statSync(join(directory, 'assay.old.log')).size).toBeLessThan(2 ** 20 + 2000);
  expect(readLog()).toContain(' 3499');
});

test('a log directory that cannot be created does not fail a job', async () => {
  writeFileSync(dirname(getLogPath()), '');
  expect(await new JobRegistry(() => {}).run('import', '', async () => 1)).toBe(1);
});
