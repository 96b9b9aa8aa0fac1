import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { recoverImports } from '../../../src/main/features/import/write-import.ts';
import { addSubjects, beginBatch } from '../../../src/main/storage/batches.ts';
import { readImportedSuggestions } from '../../../src/main/storage/imported-suggestions.ts';
import { createFile, jsonLines } from '../../formats/import-support.ts';
import { runCli } from '../../support/session.ts';
import { createLargeCsv, startImportProject } from './support.ts';

test('a file adds its documents and decisions once, with a blind sample', async () => {
  const { run, count, standing, project } = await startImportProject('tb', { settings: { blindShare: 0.1 } });
  const content = `${createLargeCsv(38)}a,Cavity, t b \nb,Wheeze,NON-TB\nc,,TB\n`;
  expect(await run(content, { annotator: 'Coder A' })).toMatchObject({ added: 40, present: 0, empty: 1, decisions: 2 });
  expect(await run(content, { annotator: 'Coder A' })).toMatchObject({
    added: 0,
    present: 40,
    decisions: 0,
    batch: 2,
  });
  expect(await standing()).toEqual(['a Coder A TB', 'b Coder A Non-TB']);
  expect([count('batches'), project.value('SELECT sum(blind) FROM subjects')]).toEqual([2, 4]);
});

test('an existing id adds only its labels, and is rejected by name if its text differs', async () => {
  const { run, standing, count } = await startImportProject('tb');
  await run('id,text\n00123,Cavity\n');
  const changed = 'id,text,label\nnew,Wheeze,\n00123,Other words,TB\n';
  expect(await run(changed)).toMatchObject({
    outcome: 'questions',
    problems: [{ cause: expect.stringContaining('“00123”') }],
  });
  expect(count('documents')).toBe(1);
  expect(await run(changed, { skipRejected: true })).toMatchObject({ added: 1, rejected: 1, decisions: 0 });
  expect(await run('id,text,label\n00123,Cavity ,TB\n', { annotator: 'Coder B' })).toMatchObject({ present: 1 });
  expect(await standing()).toEqual(['00123 Coder B TB']);
});

test('importing an old file again preserves a later correction', async () => {
  const { run, decide, rowOf, standing, session } = await startImportProject('tb');
  await run('id,text,label\na,Cavity,TB\n');
  await decide(rowOf('a'), 'Non-TB');
  expect(await run('id,text,label\na,Cavity,TB\n')).toMatchObject({ decisions: 0, warning: 1 });
  expect(await standing()).toEqual([`a ${session.annotator} Non-TB`]);
});

test('unknown labels and an ambiguous date are asked about together, and then answered', async () => {
  const { run, count, standing, labels, project } = await startImportProject('tb');
  const content = 'id,text,label,date\na,One,Not TB,01/02/2024\nb,Two,Latent,\nc,Three,Query,\nd,Four,not tb,\n';
  expect(await run(content)).toMatchObject({
    date: { example: '01/02/2024' },
    unknownLabels: [{ name: 'Not TB', uses: 2 }, { name: 'Latent' }, { name: 'Query' }],
  });
  expect(count('documents')).toBe(0);

  const labelAnswers = [
    { name: 'Not TB', action: { as: 'Non-TB' } },
    { name: 'Latent', action: 'add' },
    { name: 'Query', action: 'ignore' },
  ];
  await run(content, { labelAnswers, dateOrder: 'day-first', annotator: 'A' });
  expect(await standing()).toEqual(['a A Non-TB', 'b A Latent', 'd A Non-TB']);
  expect([await labels(), project.value('SELECT date FROM subjects')]).toEqual([
    ['TB', 'Non-TB', 'Latent'],
    '2024-02-01',
  ]);
});

test('a first file gives a project its labels, and a second one does not', async () => {
  const { run, labels } = await startImportProject('multi');
  await run('text,labels\na,"Cough, Fever"\nb,cough\nc,"Signs, Symptoms|__proto__"\n');
  expect(await labels()).toEqual(['Cough', 'Fever', 'Signs, Symptoms', '__proto__']);
  expect(await run('text,labels\nd,Rash\n')).toMatchObject({ unknownLabels: [{ name: 'Rash' }] });
});

describe('an id that a file repeats', () => {
  test('merges each annotator’s codes, even after its first row has been written', async () => {
    const { run, standing } = await startImportProject('icd');
    const content = `id,text,label,annotator\nfirst,Cavity,a150,A\n${createLargeCsv(7000).replace(/^.*\n/, '')}first,Cavity,I10,A\nfirst,Cavity,J18.9,B\n`;
    expect(await run(content)).toMatchObject({ added: 7001, present: 2 });
    expect(await run(content)).toMatchObject({ added: 0, decisions: 0, warning: 0 });
    expect(await standing()).toEqual(['first A A15.0,I10', 'first B J18.9']);
  });

  test('is rejected with another text, or with two labels from one annotator for an exclusive question', async () => {
    const { run } = await startImportProject('tb');
    const { problems } = await run('id,text,label\na,One,TB\na,Two,\na,One,Non-TB\nb,Three,TB|Non-TB\n');
    expect(problems.map(({ place: location }) => location.at(-1)).sort()).toEqual(['3', '4', '5']);
  });
});

test('another tool’s predictions are suggestions, and never decisions', async () => {
  const { api, project, count } = await startImportProject('tb');
  const predictions = [{ model_version: 'v1', score: 0.7, result: [{ type: 'choices', value: { choices: ['tb'] } }] }];
  await api.imports.run({
    paths: [createFile('tasks.json', jsonLines({ id: 1, data: { text: 'Cavity' }, predictions }))],
  });
  const [id] = await api.decisions.labelIds(['TB']);
  expect(readImportedSuggestions(project, 1)).toEqual([
    { source: 'v1', labels: [id], scores: { [id]: 0.7 }, evidence: [] },
  ]);
  expect(count('decisions')).toBe(0);
});

test('documents of one patient or one text are grouped across transactions and batches', async () => {
  const { run, project } = await startImportProject('tb');
  await run('id,text,patient\na,One,p\nb,Two,q\nc,Three,q\nd,Four,\n');
  await run('id,text,patient\ne,"  TWO",p\n');
  expect(project.values('SELECT coalesce(group_row, row) FROM subjects ORDER BY row')).toEqual([1, 1, 1, 4, 1]);
});

describe('an import that does not finish', () => {
  test('leaves no document, decision, label or batch when its last record is bad', async () => {
    const { run, count } = await startImportProject('single');
    expect(await run(`${createLargeCsv(6000, 'A')}z,one,two,three\n`)).toMatchObject({
      rejected: 1,
      removal: { removed: expect.toSatisfy((removed) => removed > 0) },
    });
    expect(['subjects', 'documents', 'decisions', 'labels', 'batches'].map(count)).toEqual([0, 0, 0, 0, 0]);
  });

  test('keeps only what was decided meanwhile when it is cancelled, and says so', async () => {
    const { run, count, decide, session, project } = await startImportProject('tb');
    const importing = run(createLargeCsv(200_000)).catch((error) => error);
    await vi.waitUntil(() => count('documents'), { timeout: 60_000, interval: 1 });
    await decide(2, 'TB');
    await session.jobs.cancelAll();
    expect((await importing).message).toMatch(
      /^Cancelled.* removed again. 1 document that had been decided meanwhile stayed/,
    );
    expect(project.values('SELECT id FROM subjects')).toEqual(['n1']);
  });

  test('is rolled back on opening if its process is dead, and is untouched while that process runs', async () => {
    const { project, count, api } = await startImportProject('tb');
    const importer = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    addSubjects(project, beginBatch(project, 'killed.csv'), [{ id: 'a', text: 'One' }]);
    project.run('UPDATE batches SET pid = ?', importer.pid);
    await recoverImports(project);
    expect(count('documents')).toBe(1);

    await new Promise((resolve) => importer.once('exit', resolve).kill('SIGKILL'));
    await recoverImports(project);
    expect(await api.imports.list()).toMatchObject([{ name: 'killed.csv', documents: 0, state: 'stopped' }]);
  });
});

describe('withdrawing a batch', () => {
  test('frees its ids and wipes its text, but keeps what has been decided since', async () => {
    const { run, api, decide, rowOf, path, session, labels, project } = await startImportProject('single');
    const { batch } = await run('id,text,label\na,Wrong patient,A\nb,Right patient,B\n', { annotator: 'Coder A' });
    await decide(rowOf('b'), 'B');
    expect(await api.imports.withdraw({ batch })).toEqual({ removed: 1, kept: 1, transferred: 0, models: [] });
    expect([await labels(), project.values('SELECT annotator FROM current_decisions')]).toEqual([
      ['B'],
      [session.annotator],
    ]);
    expect(await api.imports.withdraw({ batch, decidedToo: true })).toEqual({
      removed: 1,
      kept: 0,
      transferred: 0,
      models: [],
    });
    expect(await run('id,text\na,Other words\n')).toMatchObject({ added: 1 });
    await session.close();
    expect(readFileSync(path, 'latin1')).not.toContain('Wrong patient');
  });

  test('of labels alone restores the earlier ones, and lets the file be imported again', async () => {
    const { run, api, standing } = await startImportProject('tb');
    const label = (name: string) => run(`id,text,label\na,Cavity,${name}\n`, { annotator: 'A' });
    await label('TB');
    await api.imports.withdraw({ batch: (await label('Non-TB')).batch });
    expect(await standing()).toEqual(['a A TB']);
    await label('Non-TB');
    expect(await standing()).toEqual(['a A Non-TB']);
  });
});

test('an upload is stored beside the project, stays inside its directory, and is discarded', async () => {
  const { api, path } = await startImportProject('tb');
  const uploadChunk = (entry: string, content: string) => api.imports.upload({ entry, bytes: new Blob([content]) });
  await uploadChunk('ward/a.txt', 'First half, ');
  const folder = await uploadChunk('ward/a.txt', 'second half.');
  expect((await api.imports.preview({ path: folder })).rows).toMatchObject([
    { cells: ['a', 'First half, second half.'] },
  ]);
  await expect(uploadChunk('../../a.txt', 'x')).rejects.toThrow('cannot be the name of a file');
  await api.imports.discardUploads();
  expect(existsSync(`${path}-uploads`)).toBe(false);
});

test('the command line exits with 1 and says what to do, then imports with the answers', async () => {
  const { path } = await startImportProject('single', { labels: ['TB'] });
  const file = createFile('notes.csv', 'Ref,Findings,Class\n007,Cavity,Tuberculosis\n');
  const flags = ['--text-column', 'Findings', '--id-column', 'Ref', '--label-column', 'Class'];
  const rejected = await runCli('import', path, file, ...flags);
  expect(rejected).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/notes.csv, line 2: unknown label “Tuberculosis”[^]*--map-label/),
  });
  const { stdout } = await runCli('import', path, file, ...flags, '--map-label', 'Tuberculosis=TB', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ added: 1, decisions: 1 });
});
