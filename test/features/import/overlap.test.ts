import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { addSubjects, beginBatch } from '../../../src/main/storage/batches.ts';
import { createFile, jsonLines } from '../../formats/import-support.ts';
import { runCli, countMatches } from '../../support/session.ts';
import { createLargeCsv, startImportProject } from './support.ts';

/** A CSV file of the ids from `first` to `last`, inclusive. */
function createCsv(first: number, last: number, label = '') {
  const ids = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return `id,text,label\n${ids.map((id) => `n${id},note ${id},${label}\n`).join('')}`;
}

test('undoing a correction does not restore a label whose import was withdrawn', async () => {
  const { run, api, rowOf, standing } = await startImportProject('tb');
  await api.session.setAnnotator({ name: 'Coder A' });
  const { batch } = await run(createCsv(0, 0, 'TB'), { annotator: 'Coder A' });
  await api.decisions.record({ row: rowOf('n0'), answer: { labels: await api.decisions.labelIds(['Non-TB']) } });
  await api.imports.withdraw({ batch });
  expect(await standing()).toEqual(['n0 Coder A Non-TB']);

  await api.decisions.undo();
  expect(await standing()).toEqual([]);
});

describe('a document that two batches contain', () => {
  test('takes the patient, date and metadata of the batch that it moves to', async () => {
    const { run, api, rowOf } = await startImportProject('tb');
    const draft = await run('id,text,patient,date,name\na,cough,W1,2001-02-03,Name A\nb,fever,W2,2001-02-04,Name B\n');
    await run('id,text,patient,date,ward\na,cough,P1,2026-02-03,North\nb,fever,P1,,South\n');
    await api.imports.withdraw({ batch: draft.batch });

    const [first, second] = await Promise.all(['a', 'b'].map((id) => api.documents.open({ row: rowOf(id) })));
    expect([first.patient, first.date, first.metadata]).toEqual(['P1', '2026-02-03', { ward: 'North' }]);
    expect([second.patient, second.date, second.metadata]).toEqual(['P1', '2001-02-04', { ward: 'South' }]);
    expect(second.group).toBe(first.group);
  });

  test('stays with its label until both are withdrawn, and is counted and filtered once', async () => {
    const { run, api, count, standing, labels } = await startImportProject('single');
    const draft = await run(createCsv(0, 29, 'A'));
    const final = await run(createCsv(10, 39, 'A'));
    expect((await api.imports.list())[0]).toMatchObject({ documents: 10, sharedDocuments: 20, decisions: 30 });

    expect(await api.imports.withdraw({ batch: draft.batch })).toMatchObject({ removed: 10, transferred: 20, kept: 0 });
    expect(await standing()).toHaveLength(30);
    expect(await countMatches(api, { batch: final.batch })).toBe(30);
    expect(await api.imports.list()).toMatchObject([
      { documents: 30, sharedDocuments: 0, decisions: 30 },
      { documents: 0, decisions: 0, state: 'withdrawn' },
    ]);
    expect(await run(createCsv(10, 10, 'A'))).toMatchObject({ decisions: 0, warning: 0, batch: 3 });

    await api.imports.withdraw({ batch: 3 });
    expect(await api.imports.withdraw({ batch: final.batch })).toMatchObject({ removed: 30, transferred: 0, kept: 0 });
    expect([count('documents'), await labels()]).toEqual([0, []]);
  });

  test('stays when the later file added nothing, but loses a label that only the withdrawn file gave', async () => {
    const { run, api, count, standing } = await startImportProject('tb');
    const draft = await run(createCsv(0, 9, 'TB'));
    await run(createCsv(0, 4));
    await api.imports.withdraw({ batch: draft.batch, decidedToo: true });
    expect([count('documents'), await standing()]).toEqual([5, []]);
  });

  test('keeps a repeated label or suggestion until the last batch that gave it is withdrawn', async () => {
    const { run, api, count, standing } = await startImportProject('tb');
    await run('id,text\n1,Cavity\n');
    const result = [{ type: 'choices', value: { choices: ['TB'] } }];
    const task = {
      id: 1,
      data: { text: 'Cavity' },
      annotations: [{ result }],
      predictions: [{ model_version: 'v1', result }],
    };
    const paths = [createFile('tasks.json', jsonLines(task))];
    const [first, second] = [await api.imports.run({ paths }), await api.imports.run({ paths })];
    await api.imports.withdraw({ batch: first.batch });
    expect([(await standing()).length, count('imported_suggestions')]).toEqual([1, 1]);
    await api.imports.withdraw({ batch: second.batch });
    expect([await standing(), count('imported_suggestions'), count('documents')]).toEqual([[], 0, 1]);
  });
});

describe('two imports at once', () => {
  test('run in sequence, so cancelling the first removes nothing of the second', async () => {
    const { run, count, session } = await startImportProject('tb');
    const first = run(createLargeCsv(200_000)).catch((error) => error);
    await vi.waitUntil(() => count('documents'), { timeout: 60_000, interval: 1 });
    const second = run(createCsv(0, 19));
    await vi.waitUntil(() => session.jobs.list()[1]?.step?.startsWith('Waiting'), { interval: 1 });
    await session.jobs.cancel(session.jobs.list()[0].id);
    expect((await first).message).toMatch(/^Cancelled/);
    expect(await second).toMatchObject({ added: 20, present: 0 });
    expect(count('documents')).toBe(20);
  });

  test('wait for another process, and roll back its batch first if it is killed', async () => {
    const { run, project, session } = await startImportProject('tb');
    const importer = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    onTestFinished(() => void importer.kill());
    addSubjects(project, beginBatch(project, 'killed.csv'), [{ id: 'n0', text: 'note 0' }]);
    project.run('UPDATE batches SET pid = ?', importer.pid);
    project.run('INSERT INTO import_lock VALUES (?, ?)', importer.pid, Date.now());
    const waiting = run(createCsv(0, 1));
    await vi.waitUntil(() => session.jobs.list()[0]?.step?.startsWith('Waiting'));
    importer.kill('SIGKILL');
    await once(importer, 'exit');
    expect(await waiting).toMatchObject({ added: 2, present: 0 });
  });

  test('from two command lines both succeed, and add each document once', async () => {
    const { path, count } = await startImportProject('tb');
    const files = [createCsv(0, 2999), createCsv(1000, 3999)].map((content) => createFile('notes.csv', content));
    const results = await Promise.all(files.map((file) => runCli('import', path, file, '--json')));
    expect(results.map(({ stdout }) => JSON.parse(stdout).added).sort()).toEqual([1000, 3000]);
    expect(count('documents')).toBe(4000);
  });
});
