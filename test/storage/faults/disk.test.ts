import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../../scripts/window.ts';
import { jsonLines } from '../../formats/import-support.ts';
import { runCli, BIN, startProject } from '../../support/session.ts';
import { listDecidedIds, decideOn } from './support.ts';
import { getEngine } from '../../../src/main/features/labelling/service.ts';

const createLongNotes = (count: number, prefix = 'n') =>
  jsonLines(
    ...Array.from({ length: count }, (_, n) => ({ id: prefix + n, text: `Note ${n}. ${'A cough. '.repeat(200)}` })),
  );

function runAssayWithWrapper([program, ...wrapperArgs]: string[], ...args: string[]) {
  const { status, stderr } = spawnSync(program, [...wrapperArgs, process.execPath, BIN, ...args], { encoding: 'utf8' });
  return { status, stderr };
}

test('on a full disk a decision is rejected, and the next one is saved once there is free space', async () => {
  const { api, project, folder: directory, session } = await startProject('tb', ['A cough.', 'A fever.']);
  const [label] = await api.decisions.labelIds(['TB']);
  const recordDecision = () =>
    api.decisions.record({ row: 1, answer: { labels: [label] }, comment: 'Long. '.repeat(1600) });
  for (const { database } of [project, project.cache]) database.pragma('max_page_count = 1');
  let savedCount = 0;
  await expect(async () => {
    for (; savedCount < 50; savedCount++) await recordDecision();
  }).rejects.toThrow('The disk is full');
  expect(project.value('SELECT count(*) FROM decisions')).toBe(savedCount);

  writeFileSync(join(directory, 'notes.jsonl'), createLongNotes(50));
  await expect(api.imports.run({ paths: [join(directory, 'notes.jsonl')] })).rejects.toThrow('The disk is full');
  await expect(session.jobs.run('x', 'Long title '.repeat(2000), async () => 'done')).resolves.toBe('done');

  project.database.pragma('max_page_count = 1000000');
  await recordDecision();
  expect(
    project.get('SELECT count(*) AS decisions, (SELECT count(*) FROM subjects) AS documents FROM decisions'),
  ).toEqual({
    decisions: savedCount + 1,
    documents: 2,
  });
  expect(project.values('PRAGMA integrity_check')).toEqual(['ok']);
});

test('commands whose writes fail report the error, and leave the project intact', async ({ skip }) => {
  skip(!findProgram('prlimit'), 'prlimit is not installed');
  const { api, path, folder: directory, session } = await startProject('tb', ['A cough.']);
  await decideOn(api, 1);
  await api.projects.close();
  const notes = join(directory, 'notes.jsonl');
  writeFileSync(notes, createLongNotes(1000));
  const failure = { status: 1, stderr: expect.stringMatching(/assay: .*(not full|too large for that disk)/) };
  const buildSizeLimitWrapper = (bytes) => ['prlimit', `--fsize=${bytes}`];
  expect(runAssayWithWrapper(buildSizeLimitWrapper(0), 'label', path, 'd1', 'Non-TB')).toEqual(failure);
  expect(runAssayWithWrapper(buildSizeLimitWrapper(40_000), 'label', path, 'd1', 'Non-TB')).toEqual(failure);
  expect(runAssayWithWrapper(buildSizeLimitWrapper(1_000_000), 'import', path, notes)).toEqual(failure);
  expect(
    runAssayWithWrapper(buildSizeLimitWrapper(40_000), 'new', join(directory, 'new.assay'), '--task', 'tb'),
  ).toEqual(failure);

  await api.projects.open({ path });
  expect(session.project.values('PRAGMA integrity_check')).toEqual(['ok']);
  expect(session.project.values('SELECT count(*) FROM subjects UNION ALL SELECT count(*) FROM decisions')).toEqual([
    1, 1,
  ]);
  await api.projects.close();
  expect(readdirSync(directory).sort()).toEqual([
    'notes.jsonl',
    'test.assay',
    'test.assay-backups',
    'test.assay-cache',
  ]);
});

test('the error for a read-only directory or file names its path', async ({ skip }) => {
  const isRoot = process.getuid?.() === 0;
  skip(process.platform === 'win32' || (isRoot && !findProgram('setpriv')), 'permissions cannot be enforced here');
  // Without these capabilities, root obeys permissions too.
  const permissionWrapper = isRoot ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];
  const { api, path, folder: directory } = await startProject('tb', ['A cough.']);
  await api.projects.close();
  onTestFinished(() => chmodSync(directory, 0o700));
  const buildReadOnlyFailure = (readOnlyPath) => ({
    status: 1,
    stderr: expect.stringContaining(`${readOnlyPath} is read-only`),
  });
  chmodSync(path, 0o400);
  expect(runAssayWithWrapper(permissionWrapper, 'label', path, 'd1', 'TB')).toEqual(buildReadOnlyFailure(path));
  chmodSync(directory, 0o500);
  expect(runAssayWithWrapper(permissionWrapper, 'label', path, 'd1', 'TB')).toEqual(buildReadOnlyFailure(directory));
  expect(runAssayWithWrapper(permissionWrapper, 'new', join(directory, 'new.assay'), '--task', 'tb').stderr).toContain(
    'cannot be created',
  );
});

test('a decision is rejected while the project file has been moved away', async () => {
  const { api, path, project } = await startProject('tb', ['A cough.']);
  renameSync(path, `${path}.moved`);
  await expect(decideOn(api, 1)).rejects.toThrow('has been moved, replaced or deleted');
  renameSync(`${path}.moved`, path);
  await decideOn(api, 1);
  expect(listDecidedIds(project)).toEqual(['d1']);
});

test('concurrent writes by commands and the window lose no data', async () => {
  const {
    api,
    path,
    folder: directory,
    project,
  } = await startProject('tb', ['A cough.', 'A fever.', 'A rash.'], { live: true });
  writeFileSync(join(directory, 'notes.jsonl'), createLongNotes(100));
  let results;
  const commands = [
    ['import', path, join(directory, 'notes.jsonl')],
    ...['d2', 'd3'].map((id) => ['label', path, id, 'TB']),
  ];
  void Promise.all(commands.map((args) => runCli(...args))).then((all) => (results = all));
  let windowDecisionCount = 0;
  for (; !results; windowDecisionCount++) await decideOn(api, 1).then(() => setTimeout(40));
  expect(results).toMatchObject(Array(3).fill({ status: 0 }));
  expect(project.value('SELECT count(*) FROM decisions')).toBe(windowDecisionCount + 2);
  expect((await api.projects.overview()).counts).toMatchObject({ documents: 103, gold: 3 });
});

test('a terminated thread loses no decision: the engine restarts, and a job fails with a message', async () => {
  const threads = [];
  const recordThread = (thread) => threads.push(thread);
  process.on('worker', recordThread);
  onTestFinished(() => void process.off('worker', recordThread));
  const {
    api,
    project,
    folder: directory,
    session,
  } = await startProject('tb', ['A cough.', 'A fever.'], { live: true });
  const waitUntilTrained = () => vi.waitUntil(() => getEngine(session).state.current, { timeout: 50_000 });
  await waitUntilTrained();
  await threads.pop().terminate();
  await decideOn(api, 1);
  await waitUntilTrained();
  expect(getEngine(session).state).toMatchObject({ examples: 1, failure: null });

  writeFileSync(join(directory, 'notes.jsonl'), createLongNotes(10));
  process.once('worker', (thread) => thread.terminate());
  await expect(api.imports.run({ paths: [join(directory, 'notes.jsonl')] })).rejects.toThrow('was stopped');
  expect([session.jobs.list(), listDecidedIds(project)]).toEqual([[], ['d1']]);
});
