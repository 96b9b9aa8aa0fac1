import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readReturn } from '../../../src/main/features/team/read-return.ts';
import { readProject } from '../../../src/main/storage/file.ts';
import { composeQueue } from '../../../src/main/storage/queue.ts';
import { allocateDocuments } from '../../../src/main/storage/team/assignments.ts';
import { startSession } from '../../support/session.ts';
import { recordAnswer, createNotes, readOutcomeSummaries, startTeam, openPackageCopy } from './support.ts';

/** Reads a package as a merge does before it writes anything, without the cost of a thread. */
function readReturnPackage(lead, path, passphrase = null) {
  const project = readProject({ path: lead });
  return readReturn({ path, passphrase }, { project, signal: new AbortController().signal }).finally(() =>
    project.close(),
  );
}

test('documents are allocated evenly, to the required number of annotators, and every pair shares some', async () => {
  const { project } = await startTeam(createNotes(120));
  const { shares, short } = allocateDocuments(project, { people: [...'ABCD'], batch: null, count: null });
  expect([short, ...shares.map(({ added }) => added.length)]).toEqual([0, 60, 60, 60, 60]);
  const holders = Map.groupBy(
    shares.flatMap(({ person, added }) => added.map((row) => [row, person])),
    ([row]) => row,
  );
  const pairs = new Set([...holders.values()].map((held) => held.map(([, person]) => person).join('')));
  expect([...pairs].sort()).toEqual(['AB', 'AC', 'AD', 'BC', 'BD', 'CD']);
  expect(allocateDocuments(project, { people: ['A'], batch: null, count: 7 })).toMatchObject({
    shares: [{ added: { length: 7 } }],
    short: 120,
  });
});

test("a package contains one annotator's documents, the blind sample and the guidelines, and no other annotator's answer", async () => {
  const { api, project, folder } = await startTeam(createNotes(20), 2, { settings: { blindShare: 0.2 } });
  await api.team.guidelines.save({ general: 'Read to the end.' });
  await recordAnswer(api, 'Lead', 1, 'Yes', { comment: 'said by the lead' });
  await recordAnswer(api, 'Lead', 2, 'Yes');
  await recordAnswer(api, 'Coder B', 2, 'Yes');
  const { packages } = await api.team.packages.write({ people: ['Coder A'], folder, passphrase: null });
  expect(gunzipSync(readFileSync(packages[0].path)).toString()).not.toMatch(/said by the lead|number 2\./);

  const coder = await openPackageCopy(folder, packages[0]);
  const listBlindIds = (connection) =>
    connection.values(`SELECT id FROM subjects WHERE blind AND id <> 'd2' ORDER BY sampling_key`);
  expect(listBlindIds(coder.project)).toEqual(listBlindIds(project));
  expect(coder.project.value('SELECT count(*) FROM subjects')).toBe(19);
  expect(coder.project.value('SELECT secret FROM project')).not.toEqual(project.value('SELECT secret FROM project'));
  expect(coder.session.annotator).toBe('Coder A');
  expect((await coder.api.documents.open({ row: 1 })).suggestion).toBe('hidden');
  expect((await recordAnswer(coder.api, 'Coder A', 1, 'No')).guideline).toBe(1);
  // Their own answers are what their learner learns from.
  expect(readOutcomeSummaries(coder.project)).toEqual({ d1: 'single No' });

  const isQueuedFor = (person) =>
    composeQueue(project, { person, strategy: 'oldest', batch: null }, [], 99).includes(1);
  expect([isQueuedFor('Coder C'), isQueuedFor('coder a')]).toEqual([false, true]);
  expect(await api.team.packages.recall({ person: 'Coder A' })).toBe(19);
  expect(isQueuedFor('Coder C')).toBe(true);

  const paths = [await coder.send()];
  expect(await api.team.packages.merge({ paths, preview: true })).toMatchObject({
    added: 1,
    documents: { conflict: 1 },
  });
  expect(readOutcomeSummaries(project).d1).toBe('partial');
  await api.team.packages.merge({ paths });
  expect(readOutcomeSummaries(project).d1).toBe('conflict');
});

test('an encrypted package opens only with its passphrase, and is returned with the same one', async () => {
  const { api, folder, path: lead } = await startTeam(createNotes(2), 1);
  const writeRequest = { people: ['../Coder A'], folder: join(folder, 'stick') };
  await expect(api.team.packages.write(writeRequest)).rejects.toThrow('passphrase');
  await expect(api.team.packages.write({ ...writeRequest, passphrase: 'short' })).rejects.toThrow('at least 8');
  const [{ path }] = (await api.team.packages.write({ ...writeRequest, passphrase: 'caf\u00e9 au lait' })).packages;
  expect(readdirSync(writeRequest.folder)).toEqual(['test - .._Coder A.assay-work']);
  expect(readFileSync(path, 'latin1')).toMatch(/^age-encryption\.org\/v1\n-> scrypt /);

  await expect(openPackageCopy(folder, { person: 'A', path }, 'tea with milk')).rejects.toThrow('does not open');
  const coder = await openPackageCopy(folder, { person: 'A', path }, 'cafe\u0301 au lait');
  await recordAnswer(coder.api, '../Coder A', 1, 'Yes');
  await expect(coder.api.team.packages.return({ path: join(folder, 'x'), passphrase: null })).rejects.toThrow(
    'Give the passphrase',
  );
  const sent = await coder.send();
  expect((await readReturnPackage(lead, sent, 'caf\u00e9 au lait')).decisions).toBe(1);
  writeFileSync(sent, readFileSync(sent).subarray(0, -1));
  await expect(readReturnPackage(lead, sent, 'caf\u00e9 au lait')).rejects.toThrow('damaged');
});

test('a corrupt or foreign package is rejected, and changes nothing', async () => {
  const { api, project, folder, path: lead } = await startTeam(createNotes(3), 1);
  const { packages } = await api.team.packages.write({ people: ['Coder A'], folder, passphrase: null });
  const coder = await openPackageCopy(folder, packages[0]);
  for (const row of [1, 2, 3]) await recordAnswer(coder.api, 'Coder A', row, 'Yes');
  const validPath = await coder.send();
  const bytes = readFileSync(validPath);
  const corruptPath = join(folder, 'broken');
  const expectRejection = (content) => (
    writeFileSync(corruptPath, content),
    expect(readReturnPackage(lead, corruptPath)).rejects
  );
  const editPackage = (from, to) => gzipSync(gunzipSync(bytes).toString().replace(from, to));

  // The first ten bytes are gzip's header, most of which means nothing.
  for (let offset = 10; offset < bytes.length; offset += 13) {
    await expectRejection(bytes.subarray(0, offset)).toThrow(/damaged|cannot be used/);
    const flipped = Buffer.from(bytes).fill(bytes[offset] ^ 0x10, offset, offset + 1);
    // A few bits of a gzip stream are spare, and change nothing.
    const unpacked = await promisify(gunzip)(flipped).catch(() => undefined);
    if (!unpacked?.equals(gunzipSync(bytes))) await expectRejection(flipped).toThrow(/damaged|cannot be used/);
  }
  await expectRejection('').toThrow('not an Assay package');
  await expectRejection(editPackage('"version":2', '"version":3')).toThrow('newer Assay');
  await expectRejection(editPackage('"project":"', '"project":"x')).toThrow('belongs to another project');
  await expectRejection(editPackage('"labels":["', '"labels":["x')).toThrow('does not fit');
  await expectRejection(editPackage('"evidence":[]', '"evidence":[{"label":"x","start":0,"end":999}]')).toThrow(
    'does not fit',
  );
  await expectRejection(editPackage('"answers":{"label"', '"answers":{"other"')).toThrow('does not fit');
  await expectRejection(editPackage('"kind":"answer"', '"kind":"unsure"')).toThrow('does not fit');
  await expectRejection(editPackage('"kind":"answer"', '"kind":"adjudication"')).toThrow('does not fit');
  await expectRejection(editPackage('"kind":"answer"', '"kind":"undo","supersedes":"x"')).toThrow('do not follow on');
  await expectRejection(readFileSync(packages[0].path)).toThrow('is a work package');

  writeFileSync(corruptPath, bytes.subarray(0, -2));
  await expect(api.team.packages.merge({ paths: [validPath, corruptPath] })).rejects.toThrow('Nothing was changed');
  expect(project.value('SELECT count(*) FROM decisions')).toBe(0);

  writeFileSync(corruptPath, readFileSync(packages[0].path).subarray(0, -2));
  const before = readdirSync(folder);
  const opening = startSession().api.team.packages.open({ path: corruptPath, project: join(folder, 'new.assay') });
  await expect(opening).rejects.toThrow('damaged');
  expect(readdirSync(folder)).toEqual(before);

  // The same id with another text is another document.
  writeFileSync(corruptPath, editPackage('"textHash":', '"textHash":-'));
  expect(await readReturnPackage(lead, corruptPath)).toMatchObject({ decisions: 2, unknown: ['d1'] });
});
