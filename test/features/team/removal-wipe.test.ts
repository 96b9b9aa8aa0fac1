import { copyFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { describeRemovalImpact } from '../../../src/shared/removal.ts';
import {
  corruptTable,
  listDecidedIds,
  findFilesContaining,
  runJobsInThisThread,
} from '../../storage/faults/support.ts';
import { injectFileFault } from '../../support/file-faults.ts';
import { runCli, startProject } from '../../support/session.ts';

const SECRET = /zebrawood/i;
const SENTENCE = 'She sands zebrawood for a violin maker in Cremona';
const NOTES = [`Cough for a month. ${SENTENCE}. No evidence of tuberculosis.`, 'A fever.', 'A rash.'];
const REASON = 'Consent withdrawn';

async function createProjectWithBackup(notes = NOTES) {
  const context = await startProject('tb', notes);
  runJobsInThisThread(context.session);
  await context.decide(2, 'TB');
  return { ...context, backupPath: await context.api.backups.make() };
}

function readDecidedIds(backupPath) {
  const database = new Database(backupPath);
  const ids = database.prepare('SELECT s.id FROM decisions JOIN subjects s ON s.row = subject').pluck().all();
  database.close();
  return ids;
}

describe('a wipe that meets an error', () => {
  test('retries a rename that fails once', async () => {
    const { api, folder, backupPath } = await createProjectWithBackup();
    const fault = injectFileFault({ operation: 'rename', code: 'EPERM', times: 1 });
    await api.team.remove({ rows: [1], reason: REASON });
    expect([fault.failureCount, findFilesContaining(folder, SECRET), readDecidedIds(backupPath)]).toEqual([
      1,
      [],
      ['d2'],
    ]);
  });

  test.each([
    { operation: 'rename', code: 'EPERM' },
    { operation: 'write', code: 'ENOSPC' },
  ])('keeps the backup after $code, fails, and finishes at the next opening', async (faultOptions) => {
    const { api, session, folder, path, backupPath } = await createProjectWithBackup();
    const originalBytes = readFileSync(backupPath);
    const fault = injectFileFault({ ...faultOptions, path: /-backups/ });
    await expect(api.team.remove({ rows: [1], reason: REASON })).rejects.toThrow(`- ${backupPath}: `);
    expect(readFileSync(backupPath).equals(originalBytes)).toBe(true);
    expect(findFilesContaining(folder, SECRET).map((name) => join(folder, name))).toEqual([backupPath]);

    await api.projects.open({ path });
    expect(session.notice).toContain('The wipe is unfinished');
    expect(await api.team.removals()).toMatchObject([{ id: 'd1', isWiped: false }]);

    fault.clear();
    await api.projects.open({ path });
    expect(await api.team.removals()).toMatchObject([{ id: 'd1', isWiped: true }]);
    expect([findFilesContaining(folder, SECRET), readDecidedIds(backupPath)]).toEqual([[], ['d2']]);
  });

  test('keeps a backup of a newer format, and the command exits with a failure', async () => {
    const { api, path, backupPath } = await createProjectWithBackup();
    await api.projects.close();
    const database = new Database(backupPath);
    database.pragma('user_version = 99');
    database.close();
    const { status, stderr } = await runCli('remove', path, 'd1', '--reason', REASON, '--yes');
    expect([status, existsSync(backupPath)]).toEqual([1, true]);
    expect(stderr).toMatch(/wipe is unfinished[^]*newer Assay/);
  });

  test('deletes and names a backup that is corrupt', async () => {
    const { api, backupPath } = await createProjectWithBackup();
    corruptTable(backupPath, 'documents');
    expect(await api.team.remove({ rows: [1], reason: REASON })).toMatchObject({ deletedBackups: [backupPath] });
  });

  test('is not repeated on the damaged file that a later restore keeps', async () => {
    const { api, path } = await createProjectWithBackup();
    await api.team.remove({ rows: [1], reason: REASON });
    await api.projects.close();
    corruptTable(path, 'documents');
    await api.backups.restore({ path });
    expect((await api.backups.list({ path })).map(({ reason }) => reason)).toContain('damaged');
  });

  test('finishes for a backup that only quotes the document, after the text is gone', async () => {
    const { api, path, folder, project } = await startProject('tb', ['A fever.']);
    await api.team.guidelines.save({ general: `Take “${SENTENCE}” as exposure.` });
    await api.backups.make();
    writeFileSync(join(folder, 'late.jsonl'), JSON.stringify({ id: 'late', text: NOTES[0] }));
    await api.imports.run({ paths: [join(folder, 'late.jsonl')] });
    const fault = injectFileFault({ operation: 'rename', code: 'EPERM', path: /-backups/ });
    await expect(api.team.remove({ ids: ['late'], reason: REASON })).rejects.toThrow('unfinished');
    const [fingerprint] = JSON.parse(project.value('SELECT fingerprints FROM removals'));
    fault.clear();
    await api.projects.open({ path });
    expect(findFilesContaining(folder, new RegExp(`zebrawood|${fingerprint}`))).toEqual(['late.jsonl']);
  });
});

describe('a removal', () => {
  test('redacts quotes in every version of the guidelines, in releases, comments, drafts and rules', async () => {
    const stockNotes = ['Well. No evidence of tuberculosis.', 'Seen today: no evidence of tuberculosis.'];
    const { api, folder, project } = await createProjectWithBackup([...NOTES, ...stockNotes]);
    const [label] = await api.decisions.labelIds(['TB']);
    const quote = 'she sands  Zebrawood, for a violin';
    await api.team.guidelines.save({ general: `Compare “${SENTENCE}.” Then decide.` });
    await api.team.guidelines.save({
      general: `Ignore "no evidence of tuberculosis". Not "${quote}".`,
      labels: [{ label, description: `As in: ${quote}!`, examples: [`“${SENTENCE}”`, `${quote} (dust)`, 'Made up.'] }],
    });
    const answer = { labels: [label] };
    await api.decisions.record({ row: 3, answer, comment: `Unlike d1 (${quote}).` });
    await api.documents.keepDraft({ row: 4, draft: { comment: `See ${quote}` } });
    project.run('UPDATE labels SET phrases = ? WHERE id = ?', JSON.stringify([quote, 'cavity']), label);
    await api.team.releases.create({ name: 'v1' });
    await api.backups.make();

    await api.team.remove({ rows: [1], reason: `Asked by the patient: ${quote}` });
    await api.team.releases.export({ name: 'v1', folder: join(folder, 'v1'), withText: false });
    await api.team.packages.write({ people: ['B'], folder: join(folder, 'packages'), passphrase: null });
    expect(findFilesContaining(folder, /zebrawood|violin|cremona/i)).toEqual([]);
    expect(await api.team.guidelines.versions()).toMatchObject([
      {
        general: 'Ignore "no evidence of tuberculosis". Not "[removed]".',
        labels: [{ description: 'As in: [removed]!', examples: ['[removed] (dust)', 'Made up.'] }],
      },
      { general: 'Compare “[removed].” Then decide.' },
    ]);
    const { entries } = await api.team.history({ row: 3 });
    expect(entries).toMatchObject([{ decision: { answer, comment: 'Unlike d1 ([removed]).' } }]);
    expect(listDecidedIds(project)).toEqual(['d2', 'd3']);
    expect(project.value('SELECT phrases FROM labels WHERE id = ?', label)).toBe('["cavity"]');
  });

  test('wipes the backups and cache that renaming the project left behind, and names a copy', async () => {
    const { api, folder, path, backupPath } = await createProjectWithBackup();
    await api.projects.close();
    const [renamedPath, copyPath] = [join(folder, 'renamed.assay'), join(folder, 'copy.assay')];
    renameSync(path, renamedPath);
    copyFileSync(renamedPath, copyPath);
    await api.projects.open({ path: copyPath });
    const copyBackupPath = await api.backups.make();
    await api.projects.open({ path: renamedPath });

    const expected = { orphanedDirectories: [`${path}-backups`], projectCopies: [copyPath] };
    expect(await api.team.removalReach({ ids: ['d1'] })).toMatchObject(expected);
    await api.team.remove({ ids: ['d1'], reason: REASON });
    const remainingPaths = findFilesContaining(folder, SECRET).map((name) => join(folder, name));
    expect(remainingPaths.sort()).toEqual([copyPath, copyBackupPath]);
    expect([readDecidedIds(backupPath), existsSync(`${path}-cache`)]).toEqual([['d2'], false]);
  });

  test('lists the files that hold the document, also after a restore, and warns of a frozen model', async () => {
    const notes = Array.from({ length: 20 }, (_, index) => `${index % 2 ? 'Well' : 'Cough'} at visit ${index}.`);
    const { api, session, folder, path, rows, decide } = await startProject('tb', [...notes, 'Undecided.']);
    runJobsInThisThread(session);
    for (const row of rows.slice(0, -1)) await decide(row, row % 2 ? 'TB' : 'Non-TB');
    await api.backups.make();
    const [goldPath, auditPath, releasePath, modelPath] = ['gold.csv', 'audit.csv', 'v1', 'm.assay-model'].map((name) =>
      join(folder, name),
    );
    await api.exports.write({ format: 'csv', path: goldPath, scope: 'gold' });
    await Array.fromAsync(await api.exports.stream({ format: 'csv', scope: 'gold', text: 'none' }));
    await api.team.audit({ path: auditPath });
    await api.team.releases.create({ name: 'v1' });
    await api.team.releases.export({ name: 'v1', folder: releasePath });
    const { packages } = await api.team.packages.write({ people: ['B'], folder, passphrase: null });
    await api.models.train({ model: 'naive-bayes' });
    await api.models.freeze({ output: modelPath });
    await api.backups.restore({ path });
    const { name } = await api.models.load({ path: modelPath });

    const impact = await api.team.removalReach({ ids: ['d1'] });
    expect(impact.outputs.map((output) => output.path).sort()).toEqual([
      '',
      auditPath,
      goldPath,
      modelPath,
      releasePath,
    ]);
    expect(describeRemovalImpact(impact)).toContainEqual(expect.stringContaining(`deletes the frozen model ${name}`));
    expect(await api.team.removalReach({ ids: ['d21'] })).toMatchObject({
      outputs: [{ kind: 'work package', path: packages[0].path }],
      frozenModels: [],
    });
  });

  test('rejects an id that neither the project nor a backup holds', async () => {
    const { api } = await createProjectWithBackup();
    await expect(api.team.remove({ ids: ['d1', 'd9'], reason: REASON })).rejects.toThrow('no document “d9”');
    expect(await api.team.removals()).toEqual([]);
  });
});
