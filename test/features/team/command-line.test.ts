import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../support/directories.ts';
import { runCli } from '../../support/session.ts';
import { recordAnswer, createNotes, startTeam } from './support.ts';

async function runJsonCommand(...args: string[]) {
  const { status, stdout, stderr } = await runCli(...args, '--json');
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test('a team goes from package to release on the command line', async () => {
  const { api, folder, path: lead } = await startTeam(createNotes(2));
  await recordAnswer(api, 'Coder B', 1, 'Yes');
  await recordAnswer(api, 'Coder B', 2, 'No');
  const [passphrasePath, copy] = [join(folder, 'secret.txt'), join(folder, 'a.assay')];
  writeFileSync(passphrasePath, '\ufeffas Notepad saves it\r\n');
  const passphraseArgs = ['--passphrase-file', passphrasePath];

  expect(await runCli('package', lead, 'Coder A', '-o', folder)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('passphrase is needed'),
  });
  const { packages } = await runJsonCommand('package', lead, 'Coder A', '-o', folder, ...passphraseArgs);
  writeFileSync(passphrasePath, 'as Notepad saves it');
  await runJsonCommand('unpack', packages[0].path, copy, ...passphraseArgs);
  for (const id of ['d1', 'd2']) await runJsonCommand('label', copy, id, 'Yes');
  const { path } = await runJsonCommand('return', copy, ...passphraseArgs);
  expect(await runJsonCommand('merge', lead, path, ...passphraseArgs)).toMatchObject({
    added: 2,
    documents: { gold: 1, conflict: 1 },
  });

  // One of two agrees, and so would one by chance. Alpha is 1 − (4 − 1) × 2 / (2 × 3 × 1).
  const agreement = await runJsonCommand('agreement', lead);
  expect(agreement.percentAgreement).toBe(0.5);
  expect(agreement.cohenKappa).toBeCloseTo(0, 12);
  expect(agreement.krippendorffAlpha).toBeCloseTo(0, 12);

  const [{ id, answers }] = await runJsonCommand('conflicts', lead);
  expect(answers.map(({ person, labels }) => `${person} ${labels}`).sort()).toEqual(['Coder A Yes', 'Coder B No']);
  await runJsonCommand('adjudicate', lead, id, 'No', '--annotator', 'Lead');
  expect((await runJsonCommand('release', 'create', lead, 'v1')).facts.provenance).toMatchObject({
    unanimous: 1,
    adjudicated: 1,
  });
  await runJsonCommand('release', 'export', lead, 'v1', join(folder, 'v1'), '--format', 'csv');
  expect(readdirSync(join(folder, 'v1'))).toEqual(expect.arrayContaining(['DATASHEET.md', 'SHA256SUMS', 'train.csv']));
});

test('guidelines are printed in the order of the labels', async () => {
  const project = join(createTempDirectory(), 'papers.assay');
  const { labels } = await runJsonCommand('new', project, '--task', 'publication-type');
  expect((await runJsonCommand('guidelines', project)).labels.map(({ label }) => label)).toEqual(labels);
});
