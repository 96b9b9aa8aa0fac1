import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeCacheEntry } from '../../../src/main/storage/cache.ts';
import { openProject } from '../../../src/main/storage/file.ts';
import { deleteSubjects, readRemovalTargets } from '../../../src/main/storage/team/removal.ts';
import { countMatches } from '../../support/session.ts';
import { recordAnswer, createNotes, startTeam } from './support.ts';

const SECRET = /zebrawood|quillfeather|marzipan|patient-771/i;
const withdrawn = {
  text: `Zebrawood dust. ${'The zebrawood cough went on. '.repeat(400)}`,
  patient: 'patient-771',
  metadata: { ward: 'Marzipan' },
};

const findFilesWithSecret = (folder) =>
  readdirSync(folder, { recursive: true }).filter(
    (name) => /^test\.assay(?!.*shm|-backups$)/.test(name) && SECRET.test(readFileSync(join(folder, name), 'latin1')),
  );

test('a removed document is wiped from every file, and a merge does not restore it', async () => {
  const others = createNotes(30).map(
    (text, index) => `${text} ${index % 2 ? 'Dust and a cough.' : 'Well and walking.'}`,
  );
  const { api, project, folder, rows } = await startTeam([withdrawn, ...others], 1, { live: true });
  await recordAnswer(api, 'Coder A', 1, 'No', { comment: 'Works at Quillfeather’s' });
  for (const row of rows) await recordAnswer(api, 'Coder A', row, row % 2 ? 'Yes' : 'No');
  const [label] = await api.decisions.labelIds(['Yes']);
  await api.team.guidelines.save({ labels: [{ label, examples: ['the zebrawood cough went on', 'Made up.'] }] });
  const { name } = await api.models.train({ model: 'naive-bayes' });
  await api.team.releases.create({ name: 'v1' });
  const { path } = await api.team.packages.return({ path: join(folder, 'old.assay-return'), passphrase: null });
  const createMatchCounter = (search) => () => countMatches(api, { search });
  await expect.poll(createMatchCounter('zebrawood'), { timeout: 60_000 }).toBe(1);
  expect(findFilesWithSecret(folder)).toEqual(expect.arrayContaining(['test.assay-wal', 'test.assay-cache-wal']));

  const result = await api.team.remove({ rows: [1], reason: 'Consent withdrawn' });
  expect(result).toMatchObject({ releases: ['v1'], models: [expect.stringContaining(`${name} was trained again`)] });
  await expect.poll(createMatchCounter('fictional'), { timeout: 60_000 }).toBe(30);
  expect(findFilesWithSecret(folder)).toEqual([]);
  // Model files are compressed, so the search above cannot see into them.
  expect(project.values('SELECT name FROM models')).toEqual([expect.not.stringContaining(name)]);
  expect(project.value('SELECT count(*) FROM model_texts')).toBe(30);
  expect((await api.team.guidelines.versions())[0].labels[0].examples).toEqual(['Made up.']);
  expect(await api.team.removals()).toMatchObject([{ id: 'd1', person: 'Coder A', reason: 'Consent withdrawn' }]);
  await expect(api.team.releases.export({ name: 'v1', folder: join(folder, 'v1') })).rejects.toThrow('superseded');

  expect(await api.team.packages.merge({ paths: [path] })).toMatchObject({ added: 0, packages: [{ removed: 1 }] });
  expect(findFilesWithSecret(folder)).toEqual([]);
});

test('an interrupted removal is completed when the project is next opened', async () => {
  const { api, folder, path } = await startTeam(
    [withdrawn, { text: 'A second visit.', patient: 'p2' }, { text: 'A third.', patient: 'p2' }],
    1,
  );
  expect((await api.team.removalReach({ rows: [2] })).related).toEqual([{ row: 3, id: 'd3' }]);
  await api.projects.close();
  const project = openProject({ path });
  deleteSubjects(project, ['d1'], readRemovalTargets(project, ['d1']), {
    person: 'Lead',
    reason: 'Consent withdrawn',
  });
  writeCacheEntry(project.cache, 'checkpoint', 'zebrawood');
  project.close();
  expect(findFilesWithSecret(folder)).toHaveLength(3);
  await api.projects.open({ path });
  expect(findFilesWithSecret(folder)).toEqual([]);
});
