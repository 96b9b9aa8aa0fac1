import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { addModel, readActiveModel } from '../../../src/main/storage/models.ts';
import { addRoutedLabels, beginRouting } from '../../../src/main/storage/routing.ts';
import { describeWithdrawal } from '../../../src/shared/import-messages.ts';
import { unpackModel } from '../../../src/main/tasks/model-file.ts';
import { findFilesContaining, runJobsInThisThread } from '../../storage/faults/support.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { countMatches, startProject } from '../../support/session.ts';

const SECRET = /zebrawood/i;
const REASON = 'Consent withdrawn';

function createRecords(prefix, count, { labels = ['Yes', 'No'], extraText = '' } = {}) {
  return Array.from({ length: count }, (_, index) => ({
    id: `${prefix}${index}`,
    text: `${index % 2 ? 'Well and walking' : 'Cough and sputum'} at visit ${prefix}${index}. ${extraText}`,
    label: labels[index % 2],
  }));
}

async function createProject(options = {}) {
  const context = await startProject('single', [], { labels: ['Yes', 'No'], ...options });
  if (!options.live) runJobsInThisThread(context.session);
  const inputPath = join(createTempDirectory(), 'input.jsonl');
  const importRecords = async (records) => {
    writeFileSync(inputPath, records.map((record) => JSON.stringify(record)).join('\n'));
    return context.api.imports.run({ paths: [inputPath] }).finally(() => rmSync(inputPath));
  };
  return { ...context, importRecords };
}

test('a withdrawal wipes the project and its cache, and trains the active model again without the batch', async () => {
  const { api, project, folder, importRecords } = await createProject({ live: true });
  await importRecords(createRecords('a', 20));
  const { batch } = await importRecords(createRecords('b', 40, { labels: ['No', 'Yes'], extraText: 'Zebrawood.' }));
  const { name } = await api.models.train({ model: 'naive-bayes' });
  const serializeActiveModel = () => JSON.stringify(unpackModel(readActiveModel(project).bytes, 'model'));
  await expect.poll(() => countMatches(api, { search: 'zebrawood' }), { timeout: 60_000 }).toBe(40);
  expect(serializeActiveModel()).toMatch(SECRET);

  const { models } = await api.imports.withdraw({ batch });
  expect(models).toEqual([expect.stringContaining(`${name} was trained again`)]);
  await expect.poll(() => countMatches(api, { search: 'visit' }), { timeout: 60_000 }).toBe(20);
  expect(findFilesContaining(folder, SECRET)).toEqual([]);
  expect(await api.models.list()).toMatchObject([{ active: true, documents: 20 }]);
  expect(serializeActiveModel()).not.toMatch(SECRET);
});

test('withdrawing a batch of labels alone trains the models that learned them again', async () => {
  const { api, importRecords } = await createProject();
  await importRecords([...createRecords('a', 20), ...createRecords('b', 20, { labels: [] })]);
  const { batch } = await importRecords(createRecords('b', 20, { labels: ['No', 'Yes'] }));
  await api.models.train({ model: 'naive-bayes' });
  expect(await api.imports.withdraw({ batch })).toMatchObject({ removed: 0 });
  expect(await api.models.list()).toMatchObject([{ active: true, documents: 20 }]);
});

test('a withdrawal fails if a reader blocks the wipe, and the next opening finishes it', async () => {
  const { api, project, folder, path, importRecords } = await createProject();
  const { batch } = await importRecords(createRecords('b', 2, { extraText: 'Zebrawood.' }));
  const reader = new Database(path);
  reader.exec('BEGIN; SELECT 1 FROM subject_texts');
  project.database.pragma('busy_timeout = 0');
  await expect(api.imports.withdraw({ batch })).rejects.toThrow(/was withdrawn[^]*Another program is reading/);
  reader.close();
  expect(findFilesContaining(folder, SECRET)).not.toEqual([]);
  await api.projects.open({ path });
  expect(findFilesContaining(folder, SECRET)).toEqual([]);
});

test('a withdrawn document, and others of its patient, can be removed from the backups', async () => {
  const { api, folder, path, importRecords } = await createProject();
  await importRecords(createRecords('a', 2));
  const records = createRecords('b', 2, { extraText: 'Zebrawood.' }).map((record) => ({ ...record, patient: 'p1' }));
  const { batch } = await importRecords(records);
  await api.backups.make();
  await api.imports.withdraw({ batch });
  expect(findFilesContaining(folder, SECRET)).toHaveLength(1);

  expect((await api.team.removalReach({ ids: ['b0'] })).related).toEqual([{ row: null, id: 'b1' }]);
  await api.team.remove({ ids: ['b0', 'b1'], reason: REASON });
  expect(findFilesContaining(folder, SECRET)).toEqual([]);
  await api.backups.restore({ path });
  expect(await countMatches(api, {})).toBe(2);
});

test('removed text is wiped under the id that a withdrawn batch gave it, and rejected under a new one', async () => {
  const { api, folder, importRecords } = await createProject();
  const text = 'Zebrawood dust and a cough.';
  const { batch } = await importRecords([{ id: 'draft', text }]);
  await api.backups.make();
  await api.imports.withdraw({ batch });
  await importRecords([{ id: 'final', text }]);
  await api.team.remove({ ids: ['final'], reason: REASON });
  expect(await importRecords([{ id: 'new', text: text.toUpperCase() }, ...createRecords('a', 1)])).toMatchObject({
    added: 1,
    problems: [{ kind: 'skipped', cause: expect.stringContaining('“new” has the text of “final”') }],
  });
  expect(findFilesContaining(folder, SECRET)).toEqual([]);
});

test('a pending wipe deletes the local models of a batch withdrawn in format 1, with a notice', async () => {
  const { api, session, project, path, importRecords } = await createProject();
  await importRecords(createRecords('a', 20));
  const unaffected = await api.models.train({ model: 'naive-bayes' });
  const { batch } = await importRecords(createRecords('b', 20, { extraText: 'Zebrawood.' }));
  const affected = await api.models.train({ model: 'naive-bayes' });
  const { card, bytes } = readActiveModel(project);
  addModel(project, { name: 'Frozen', card: { ...card, frozen: true }, bytes, texts: [1] });
  // The state after migration: the documents are deleted, and the model is still active.
  project.run("UPDATE batches SET withdrawal = 'withdrawn' WHERE row = ?", batch);
  project.run('DELETE FROM subjects WHERE batch = ?', batch);
  project.run('INSERT INTO unwiped_batches VALUES (?)', batch);

  await api.projects.open({ path });
  expect((await api.models.list()).map(({ name }) => name)).toEqual(['Frozen', unaffected.name]);
  expect(session.notice).toContain(`${affected.name} was deleted`);
});

test.each(['documents', 'labels'])('withdrawing gold in a batch of %s undoes later routings', async (content) => {
  const { api, project, importRecords } = await createProject();
  await importRecords(createRecords('u', 2, { labels: [] }));
  const labels = await api.decisions.labelIds(['Yes']);
  const routeDocument = (row) => {
    const routing = beginRouting(project, { model: 'Model 1' }, 'Lead');
    addRoutedLabels(project, routing, [{ row, labels, probability: 0.99 }]);
    return routing;
  };
  const earlierRouting = routeDocument(1);
  project.run("UPDATE routings SET routed_at = '2000-01-01T00:00:00.000Z'");
  if (content === 'labels') await importRecords(createRecords('a', 4, { labels: [] }));
  const labelled = await importRecords(createRecords('a', 4));
  const unlabelled = await importRecords(createRecords('b', 2, { labels: [] }));
  const laterRouting = routeDocument(2);
  const listRoutedRoutings = () => project.values('SELECT routing FROM routed_labels ORDER BY routing');

  await api.imports.withdraw({ batch: unlabelled.batch });
  expect(listRoutedRoutings()).toEqual([earlierRouting, laterRouting]);
  const result = await api.imports.withdraw({ batch: labelled.batch });
  expect(describeWithdrawal(result)).toContain(`Routing ${laterRouting} was undone`);
  expect(listRoutedRoutings()).toEqual([earlierRouting]);
});
