import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { addBatch } from '../../support/session.ts';
import { recordAnswer, createNotes, startTeam } from './support.ts';

test('a release keeps its labels, splits and checksums, whatever happens to the project', async () => {
  const documents = createNotes(60).map((text, index) => ({ text, patient: `p${index >> 1}` }));
  const { api, project, folder, rows, adjudicate } = await startTeam(documents, 1, { settings: { blindShare: 0.1 } });
  const [yes] = await api.decisions.labelIds(['Yes']);
  await api.team.guidelines.save({ labels: [{ label: yes, description: 'Stated | <b>implied</b>' }] });
  for (const row of rows)
    await recordAnswer(
      api,
      'Coder A',
      row,
      row % 2 ? 'Yes' : 'No',
      row < 7 ? { shown: { source: 'Rules', labels: [yes] } } : {},
    );
  for (const row of [1, 2, 4]) await recordAnswer(api, 'Coder B', row, 'Yes');
  await adjudicate(2, 'Yes');
  const { facts } = await api.team.releases.create({ name: 'v1' });
  expect(facts).toMatchObject({
    documents: 59,
    provenance: { single: 57, unanimous: 1, adjudicated: 1 },
    leftOut: { conflicts: 1 },
    prelabelled: { documents: 5, accepted: 4, sources: ['Rules'] },
    agreement: { documents: 3 },
    splits: { test: 6, validation: 6, train: 47 },
  });
  await expect(api.team.releases.create({ name: 'V1' })).rejects.toThrow('already a release');

  await api.projects.renameLabel({ id: yes, name: 'Present' });
  await recordAnswer(api, 'Coder A', 9, 'No');
  await recordAnswer(api, 'Coder A', 10, 'unsure');
  for (const row of addBatch(project, ['One more.', 'And another.'])) await recordAnswer(api, 'Coder A', row, 'No');
  await api.team.releases.create({ name: 'v2' });
  const { changes, unchanged, labels } = await api.team.releases.compare({ older: 'v1', newer: 'v2' });
  expect(changes.map(({ id, change }) => `${id} ${change}`)).toEqual([
    'd9 relabelled',
    'd10 dropped',
    'd61 added',
    'd62 added',
  ]);
  expect([unchanged, labels[0]]).toEqual([57, { name: 'Present', formerName: 'Yes', before: 31, after: 30 }]);

  const outputDirectory = join(folder, 'v1');
  await api.team.releases.export({ name: 'v1', folder: outputDirectory });
  const readReleaseFile = (name) => readFileSync(join(outputDirectory, name), 'utf8');
  const checksums = readReleaseFile('SHA256SUMS')
    .trim()
    .split('\n')
    .map((line) => line.split('  '));
  expect(checksums).toEqual(
    ['train.jsonl', 'validation.jsonl', 'test.jsonl', 'DATASHEET.md'].map((name) => [
      hash('sha256', readReleaseFile(name)),
      name,
    ]),
  );
  const released = checksums.slice(0, 3).flatMap(([, name]) =>
    readReleaseFile(name)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  expect(released.find(({ id }) => id === 'd9')).toMatchObject({ labels: ['Yes'], provenance: 'single' });
  expect(new Set(released.map(({ patient, split }) => `${patient} ${split}`)).size).toBe(30);
  expect(released.filter(({ blind }) => blind).map(({ split }) => split)).toEqual(Array(6).fill('test'));
  expect(readReleaseFile('DATASHEET.md')).toContain('| Yes | Stated \\| \\<b\\>implied\\</b\\> |');
  expect(readReleaseFile('DATASHEET.md')).toContain(facts.checksum);

  project.run(`UPDATE released_answers SET split = 'train' WHERE split = 'test'`);
  await expect(api.team.releases.export({ name: 'v1', folder: `${outputDirectory}b` })).rejects.toThrow(
    'no longer matches',
  );
});

test('the audit trail has every row, and no cell that a spreadsheet would run', async () => {
  const { api, folder, adjudicate } = await startTeam(['😷 cough'], 1);
  const [label] = await api.decisions.labelIds(['Yes']);
  await api.session.setAnnotator({ name: 'Coder A' });
  await api.decisions.record({
    row: 1,
    answer: { labels: [label], evidence: [{ label, start: 3, end: 8 }] },
    comment: '=1+1',
  });
  await api.decisions.undo();
  await recordAnswer(api, 'Coder A', 1, 'unsure');
  await adjudicate(1, 'No');
  const path = join(folder, 'trail.csv');
  await api.team.audit({ path });
  const { data } = Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true });
  expect(data.map(({ person, event, labels }) => [person, event, labels])).toEqual([
    ['Coder A', 'answer', 'Yes'],
    ['Coder A', 'undo', ''],
    ['Coder A', 'unsure', ''],
    ['Lead', 'adjudication', 'No'],
  ]);
  expect(data[0].comment).toBe("'=1+1");
  expect(JSON.parse(data[0].evidence)).toEqual([{ label: 'Yes', start: 2, end: 7, quote: 'cough' }]);
  expect([data[1].supersedes, data[3].settles]).toEqual([data[0].decision, data[2].decision]);
});
