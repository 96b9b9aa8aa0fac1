import { expect, test } from 'vitest';
import { listGuidelines } from '../../src/main/storage/team/guidelines.ts';
import { runCli, startProject } from '../support/session.ts';

const getLabelNames = async (api) => (await api.projects.overview()).task.labels.map(({ name }) => name);

test('an unused label is deleted with its guideline entry, and a used one is rejected', async () => {
  const { api, project, decide } = await startProject('single', ['one', 'two'], { labels: ['A', 'Typo', 'B'] });
  const [a, typo, b] = await api.decisions.labelIds(['A', 'Typo', 'B']);
  const labels = [a, typo].map((label) => ({ label, description: 'Text', examples: [] }));
  await api.team.guidelines.save({ general: '', labels });
  await decide(1, 'A');
  await decide(2, 'B');
  await decide(2, 'A');

  await api.projects.deleteLabel({ id: typo });
  expect(listGuidelines(project)[0].labels.map(({ label }) => label)).toEqual([a]);
  await expect(api.projects.deleteLabel({ id: typo })).rejects.toThrow('There is no label');
  await expect(api.projects.deleteLabel({ id: a })).rejects.toThrow('it is in 2 decisions');
  // An undo would bring the superseded decision back.
  await expect(api.projects.deleteLabel({ id: b })).rejects.toThrow('it is in 1 decision');
  expect(await getLabelNames(api)).toEqual(['A', 'B']);
  expect(project.value('SELECT count(*) FROM decisions')).toBe(3);
});

test.each([
  ['padua', 'Padua'],
  ['publication-type', 'publication-type rules'],
])('a built-in label of a %s project cannot be deleted', async (template, expected) => {
  const { api } = await startProject(template);
  const [{ id }] = (await api.projects.overview()).task.labels;
  await expect(api.projects.deleteLabel({ id })).rejects.toThrow(expected);
});

test('the command line deletes a label by name', async () => {
  const { api, path, decide } = await startProject('single', ['one'], { labels: ['A', 'Typo'] });
  await decide(1, 'A');
  expect(await runCli('labels', 'delete', path, 'typo')).toMatchObject({ status: 0 });
  expect((await runCli('labels', 'delete', path, 'A')).stderr).toContain('Rename it instead');
  expect(await getLabelNames(api)).toEqual(['A']);
});
