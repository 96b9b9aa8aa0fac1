import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { findFilesContaining, runJobsInThisThread } from '../../storage/faults/support.ts';
import { injectFileFault } from '../../support/file-faults.ts';
import { startProject } from '../../support/session.ts';

const CURRENT_TEXT = 'She sands zebrawood for a violin maker.';
const REMOVAL = { ids: ['5'], reason: 'Consent withdrawn' };

/** Imports, backs up and withdraws a document `5` for each of `texts`, except that the last stays in the project. */
async function createProjectWithReusedId(texts) {
  const context = await startProject('tb', ['A fever.']);
  const { api, folder: directory, session } = context;
  runJobsInThisThread(session);
  const inputPath = join(directory, 'input.jsonl');
  const backupPaths = [];
  let batch;
  for (const text of texts) {
    if (batch) await api.imports.withdraw({ batch, decidedToo: true });
    writeFileSync(inputPath, JSON.stringify({ id: '5', text, label: 'TB' }));
    ({ batch } = await api.imports.run({ paths: [inputPath], annotator: 'Coder A' }));
    backupPaths.push(await api.backups.make());
  }
  writeFileSync(inputPath, '');
  return { api, directory, batch, backupPaths };
}

function countDecisions(backupPath) {
  const database = new Database(backupPath);
  const decisionCount = database.prepare('SELECT count(*) FROM decisions').pluck().get();
  database.close();
  return decisionCount;
}

test('a backup keeps an unrelated document with the removed id, until that id is removed again', async () => {
  const texts = ['Quillfeather.', `Seen today. ${CURRENT_TEXT}`, CURRENT_TEXT];
  const { api, directory, backupPaths } = await createProjectWithReusedId(texts);
  await api.team.remove(REMOVAL);
  expect(backupPaths.map(countDecisions)).toEqual([1, 0, 0]);
  expect(findFilesContaining(directory, /zebrawood/i)).toEqual([]);

  await api.team.remove(REMOVAL);
  expect(findFilesContaining(directory, /quillfeather/i)).toEqual([]);
});

test('retrying a failed wipe keeps the unrelated document', async () => {
  const { api, directory, backupPaths } = await createProjectWithReusedId(['Quillfeather.', CURRENT_TEXT]);
  const fault = injectFileFault({ operation: 'write', code: 'ENOSPC', path: /-backups/ });
  await expect(api.team.remove(REMOVAL)).rejects.toThrow('unfinished');
  fault.clear();
  await api.team.remove(REMOVAL);
  expect(backupPaths.map(countDecisions)).toEqual([1, 0]);
  expect(findFilesContaining(directory, /zebrawood/i)).toEqual([]);
});

test('removing an id that only backups hold wipes each of its texts', async () => {
  const { api, directory, batch } = await createProjectWithReusedId(['Quillfeather.', 'Marzipan.', CURRENT_TEXT]);
  await api.imports.withdraw({ batch, decidedToo: true });
  await api.team.remove(REMOVAL);
  expect(findFilesContaining(directory, /quillfeather|marzipan|zebrawood/i)).toEqual([]);
});
