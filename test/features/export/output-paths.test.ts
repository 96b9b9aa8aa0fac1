import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative } from 'node:path';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { setUserInterface } from '../../../src/main/user-interface.ts';
import { replaceExtension } from '../../../src/shared/file-extensions.ts';
import { startProject } from '../../support/session.ts';

async function createLabelledProject() {
  const started = await startProject('tb', ['Pulmonary tuberculosis.', 'A rash.']);
  await started.decide(1, 'TB');
  return started;
}

test('every writer rejects the extension of another format, even with `replace`', async () => {
  const { api, folder } = await createLabelledProject();
  const path = join(folder, 'gold.XLSX');
  writeFileSync(path, 'workbook');
  const request = { path, replace: true };
  for (const write of [
    () => api.exports.write({ ...request, format: 'csv' }),
    () => api.exports.taken({ path, format: 'csv' }),
    () => api.exports.write({ ...request, format: 'brat' }),
    () => api.evaluation.report(request),
    () => api.team.audit(request),
    () => api.team.packages.return({ ...request, passphrase: null }),
  ]) {
    await expect(write()).rejects.toThrow('ends in .XLSX, but the format is');
  }
  expect(readFileSync(path, 'utf8')).toBe('workbook');
  expect(await api.exports.write({ ...request, format: 'xlsx' })).toMatchObject({ rows: 1 });
  expect(await api.exports.write({ path: join(folder, 'gold.v2'), format: 'csv' })).toMatchObject({ rows: 1 });
});

test.each([
  ['gold.xlsx', '.csv', 'gold.csv'],
  ['gold.v2', '.csv', 'gold.v2.csv'],
  ['a.csv/gold.JSONL', '', 'a.csv/gold'],
])('%s with the extension "%s" is %s', (path, extension, expected) => {
  expect(replaceExtension(path, extension)).toBe(expected);
});

test('a leading ~ is the home directory', async () => {
  const { api, folder } = await createLabelledProject();
  // The test's own directory, reached from the home directory.
  const prefix = `~/${relative(homedir(), folder)}`;
  await api.exports.write({ path: `${prefix}/gold.csv`, format: 'csv' });
  expect(await api.files.complete({ typed: `${prefix}/go` })).toEqual([join(folder, 'gold.csv')]);
  await api.models.applyToFile({ file: `${prefix}/gold.csv`, output: `${prefix}/suggestions.csv` });
  await api.projects.create({ path: `${prefix}/second.assay`, template: 'tb' });
  await api.imports.run({ paths: [`${prefix}/gold.csv`] });
  expect((await api.projects.overview()).counts.documents).toBe(1);
  expect(['suggestions.csv', 'second.assay'].filter((name) => !existsSync(join(folder, name)))).toEqual([]);
});

test('advice from a job thread names options only on the command line', async () => {
  const { api, folder } = await createLabelledProject();
  const file = join(folder, 'unlabelled.csv');
  writeFileSync(file, 'id,text\n1,A cough.\n');
  await expect(api.simulation.run({ file })).rejects.toThrow(/Give their column the heading “label”\.$/);
  onTestFinished(() => setUserInterface('window'));
  setUserInterface('commandLine');
  await expect(api.simulation.run({ file })).rejects.toThrow(/Name their column with --label-column\.$/);
});

test('suggestions for a file without ids carry the line and the text of each record', async () => {
  const { api, folder } = await createLabelledProject();
  const [file, output] = [join(folder, 'new.csv'), join(folder, 'suggestions.csv')];
  const applyTo = async (content) => {
    writeFileSync(file, content);
    await api.models.applyToFile({ file, output, replace: true });
    const { data } = Papa.parse(readFileSync(output, 'utf8'), { header: true, skipEmptyLines: true });
    return data.map(({ location, text }) => [basename(location), text]);
  };
  expect(await applyTo('text,ward\n"A cough.\nFever.",A\n,B\nA rash.,C\nA rash.,D\n')).toEqual([
    ['new.csv, line 2', 'A cough.\nFever.'],
    ['new.csv, line 5', 'A rash.'],
    ['new.csv, line 6', 'A rash.'],
  ]);
  expect(await applyTo('id,text\n7,A rash.\n')).toEqual([['', '']]);
  await expect(api.models.applyToFile({ file, output: file, replace: true })).rejects.toThrow('is the input file');
});

test('the window is not told to pass --force', async () => {
  const { api, folder } = await createLabelledProject();
  const request = { path: join(folder, 'gold.assay-return'), passphrase: null };
  writeFileSync(request.path, 'original');
  await expect(api.team.packages.return(request)).rejects.toThrow(/already exists\. Choose another name\.$/);
});
