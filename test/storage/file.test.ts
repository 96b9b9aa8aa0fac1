import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../src/main/storage/file.ts';
import { createTempDirectory } from '../support/directories.ts';
import { startProject, startSession } from '../support/session.ts';

describe('a project file', () => {
  test('is private, and written durably', async () => {
    const { path, project } = await startProject('tb', ['A cough.']);
    for (const file of [path, `${path}-wal`, `${path}-cache`]) expect(statSync(file).mode & 0o777).toBe(0o600);
    const pragmas = ['main.journal_mode', 'main.synchronous', 'foreign_keys', 'temp_store'];
    expect(pragmas.map((name) => project.value(`PRAGMA ${name}`))).toEqual(['wal', 2, 1, 2]);
  });

  test.each([
    ['deleted', (cache) => rmSync(cache)],
    ['damaged', (cache) => writeFileSync(cache, 'not a database '.repeat(100))],
  ])('loses nothing when its cache is %s', async (_, applyFault) => {
    const { folder: directory, path, api, decide } = await startProject('tb', ['A cough.', 'A fever.']);
    await decide(1, 'TB');
    await api.projects.close();
    expect(readdirSync(directory).sort()).toEqual(['test.assay', 'test.assay-backups', 'test.assay-cache']);
    applyFault(`${path}-cache`);
    await api.projects.open({ path });
    expect((await api.projects.overview()).counts).toMatchObject({ documents: 2, gold: 1 });
  });

  test('may have any name', async () => {
    const { api } = startSession();
    await api.projects.create({ path: join(createTempDirectory(), "50% d'été #1 ?.assay"), template: 'tb' });
    expect((await api.projects.overview()).name).toBe("50% d'été #1 ?");
  });

  test('is never created over another file', async () => {
    const path = join(createTempDirectory(), 'taken.assay');
    writeFileSync(path, 'mine');
    await expect(startSession().api.projects.create({ path, template: 'tb' })).rejects.toThrow('already exists');
    expect(readFileSync(path, 'utf8')).toBe('mine');
  });

  test('is not left behind when its labels clash', async () => {
    const path = join(createTempDirectory(), 'new.assay');
    const create = startSession().api.projects.create({ path, template: 'single', labels: ['Yes', ' yes'] });
    await expect(create).rejects.toThrow('already a label “Yes”');
    expect(existsSync(path)).toBe(false);
  });

  test('from a newer version is rejected with its file name', async () => {
    const { path, api, project } = await startProject('tb');
    project.database.pragma('user_version = 999');
    await api.projects.close();
    expect(() => openProject({ path })).toThrow(/test\.assay was saved by a newer Assay \(format 999/);
  });

  test('keeps texts and decisions from being changed', async () => {
    const { project, decide } = await startProject('tb', ['A cough.']);
    await decide(1, 'TB');
    expect(() => project.run(`UPDATE documents SET text = 'other'`)).toThrow('never changes');
    expect(() => project.run(`UPDATE decisions SET comment = 'other'`)).toThrow('append-only');
  });
});

test.each([
  ['an empty file', (path) => writeFileSync(path, '')],
  ['a CSV file', (path) => writeFileSync(path, 'id,text\n1,cough\n'.repeat(50))],
  ["another program's database", (path) => new Database(path).exec('CREATE TABLE t (x)').close()],
])('%s is not a project, and is unchanged', (_, write) => {
  const directory = createTempDirectory();
  const path = join(directory, 'other.assay');
  write(path);
  const before = readFileSync(path);
  expect(() => openProject({ path })).toThrow(`${path} is not an Assay project`);
  expect(readFileSync(path)).toEqual(before);
  expect(readdirSync(directory)).toEqual(['other.assay']);
});
