import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically, writeDirectoryAtomically } from '../../src/main/formats/atomic.ts';
import { createTempDirectory } from '../support/directories.ts';

test('a file is replaced only with `replace`, and has mode 0600', async () => {
  const path = join(createTempDirectory(), 'gold.csv');
  await writeAtomically(path, ['one', Buffer.from(' two')]);
  await expect(writeAtomically(path, 'three')).rejects.toThrow('already exists');
  expect(readFileSync(path, 'utf8')).toBe('one two');
  await writeAtomically(path, 'three', { replace: true });
  expect(readFileSync(path, 'utf8')).toBe('three');
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a file that appears during the write is kept', async () => {
  const directory = createTempDirectory();
  const path = join(directory, 'gold.csv');
  function* content() {
    yield 'ours';
    writeFileSync(path, 'theirs');
  }
  await expect(writeAtomically(path, content())).rejects.toThrow('created that path during the write');
  expect(readFileSync(path, 'utf8')).toBe('theirs');
  expect(readdirSync(directory)).toEqual(['gold.csv']);
});

test('a cancelled write leaves the old file, and nothing else', async () => {
  const directory = createTempDirectory();
  const path = join(directory, 'gold.csv');
  writeFileSync(path, 'old');
  const controller = new AbortController();
  function* content() {
    yield 'new';
    controller.abort();
    yield 'newer';
  }
  await expect(writeAtomically(path, content(), { replace: true, signal: controller.signal })).rejects.toThrow('abort');
  expect(readFileSync(path, 'utf8')).toBe('old');
  expect(readdirSync(directory)).toEqual(['gold.csv']);
});

test('rejects a missing parent directory, and a directory as the target', async () => {
  const directory = createTempDirectory();
  await expect(writeAtomically(join(directory, 'no', 'gold.csv'), '')).rejects.toThrow('its folder does not exist');
  await expect(writeAtomically(directory, '', { replace: true })).rejects.toThrow('is not a file');
});

test('a directory is written atomically, and replaces only an empty one', async () => {
  const parent = createTempDirectory();
  const path = join(parent, 'set');
  mkdirSync(path);
  function* failing() {
    yield { path: 'README.md', content: 'half' };
    throw new Error('stopped');
  }
  await expect(writeDirectoryAtomically(path, failing())).rejects.toThrow('stopped');
  expect(readdirSync(parent, { recursive: true })).toEqual(['set']);

  await writeDirectoryAtomically(path, [{ path: 'data/train.jsonl', content: '{}' }]);
  await expect(writeDirectoryAtomically(path, [])).rejects.toThrow('already exists');
  expect(readFileSync(join(path, 'data', 'train.jsonl'), 'utf8')).toBe('{}');
});
