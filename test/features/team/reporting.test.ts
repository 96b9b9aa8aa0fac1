import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordAnswer, createNotes, readOutcomeSummaries, startTeam, openPackageCopy } from './support.ts';

test('the datasheet and the comparison count "None of these"', async () => {
  const { api, folder } = await startTeam(createNotes(3), 1);
  await recordAnswer(api, 'Coder A', 1, 'Yes');
  await api.team.releases.create({ name: 'v1' });
  for (const row of [2, 3]) await recordAnswer(api, 'Coder A', row, []);
  await api.team.releases.create({ name: 'v2' });
  const { labels } = await api.team.releases.compare({ older: 'v1', newer: 'v2' });
  expect(labels.at(-1)).toEqual({ name: 'None of these', formerName: null, before: 0, after: 2 });

  await api.team.releases.export({ name: 'v2', folder: join(folder, 'v2') });
  const datasheet = readFileSync(join(folder, 'v2', 'DATASHEET.md'), 'utf8');
  const counts = /^\| None of these .*/m.exec(datasheet)[0].match(/\d+/g);
  expect(counts.reduce((sum, count) => sum + Number(count), 0)).toBe(2);
});

test('a release without text names no imported file', async () => {
  const { api, folder, project } = await startTeam(createNotes(1), 1);
  project.run(`UPDATE batches SET name = 'Surname MRN4471.csv'`);
  await recordAnswer(api, 'Coder A', 1, 'Yes');
  await api.team.releases.create({ name: 'v1' });
  const exportRelease = async (withText) => {
    const directory = join(folder, String(withText));
    await api.team.releases.export({ name: 'v1', folder: directory, withText });
    return readdirSync(directory)
      .map((name) => readFileSync(join(directory, name), 'utf8'))
      .join();
  };
  expect(await exportRelease(true)).toContain('Surname MRN4471.csv');
  expect(await exportRelease(false)).not.toMatch(/Surname|MRN4471/);
});

test('the agreement matrix of all pairs counts each document once', async () => {
  const { api } = await startTeam(createNotes(3));
  for (const [index, [first, second]] of [
    ['Yes', 'Yes'],
    ['Yes', 'No'],
    ['No', 'Yes'],
  ].entries()) {
    await recordAnswer(api, 'Coder A', index + 1, first);
    await recordAnswer(api, 'Coder B', index + 1, second);
  }
  const { counts, labels } = (await api.team.agreement({})).confusion;
  expect(counts).toEqual([
    [1, 2, 0],
    [0, 0, 0],
    [0, 0, 0],
  ]);
  expect(await api.team.confused({ labels, row: 0, column: 1 })).toEqual([2, 3]);
});

test('an annotator stays one person, whatever name they enter in their package', async () => {
  const { api, folder, project } = await startTeam(createNotes(1));
  const { packages } = await api.team.packages.write({ people: ['Coder Aa'], folder, passphrase: null });
  const annotator = await openPackageCopy(folder, packages[0]);
  const labels = await api.decisions.labelIds(['Yes']);
  await annotator.api.decisions.record({ row: 1, answer: { labels } });
  await expect(annotator.api.session.setAnnotator({ name: 'Coder A' })).rejects.toThrow('assigned to “Coder Aa”');
  await annotator.api.decisions.record({ row: 1, answer: { labels } });
  await api.team.packages.merge({ paths: [await annotator.send()] });
  expect(await api.team.people()).toEqual(['Coder Aa']);
  expect(readOutcomeSummaries(project)).toEqual({ d1: 'partial' });
});

test('the gold that more annotators would withhold is counted without changing the project', async () => {
  const { api, project, adjudicate } = await startTeam(createNotes(4), 1);
  for (const row of [1, 2, 3, 4]) await recordAnswer(api, 'Coder A', row, 'Yes');
  await recordAnswer(api, 'Coder B', 1, 'Yes');
  await adjudicate(2, 'No');
  const before = readOutcomeSummaries(project);
  expect(await api.team.countGoldLost({ annotators: 2, overlapShare: 1 })).toBe(2);
  expect(readOutcomeSummaries(project)).toEqual(before);
  expect((await api.projects.overview()).task.settings.annotators).toBe(1);
});
