import { expect, test } from 'vitest';
import { startProject } from '../../support/session.ts';
import { getEngine } from '../../../src/main/features/labelling/service.ts';

const texts = Array.from({ length: 20 }, (_, index) => `Visit ${index}: ${index % 2 ? 'rash itch' : 'angina stent'}.`);

test('a suggestion reflects the decisions and settings saved just before it was requested', async () => {
  const { api, session, decide } = await startProject('single', texts, { labels: ['A', 'B'], live: true });
  const [a, b] = await api.decisions.labelIds(['A', 'B']);
  const getLabels = async () => (await api.documents.suggestion({ row: 19 })).labels;
  await expect.poll(() => getEngine(session).state.current, { timeout: 30_000 }).toBe(true);
  expect(await getLabels()).toEqual([]);
  for (const row of [1, 2, 3, 4]) await decide(row, row % 2 ? 'A' : 'B');
  expect(await getLabels()).toEqual([a]);
  for (const row of [1, 2, 3, 4]) await decide(row, row % 2 ? 'B' : 'A');
  expect(await getLabels()).toEqual([b]);

  // Another seed restarts the loop, which must learn the gold again before it answers.
  await api.projects.changeSettings({ seed: 2 });
  expect(await getLabels()).toEqual([b]);
});

test('a suggestion request does not restart an engine that was stopped for maintenance', async () => {
  const { api, session } = await startProject('single', texts, { labels: ['A', 'B'], live: true });
  await session.openProject.stopBackgroundWork();
  await expect(api.documents.suggestion({ row: 1 })).rejects.toThrow('paused');
  session.notifyChanged();
  expect(await api.documents.suggestion({ row: 1 })).toMatchObject({ labels: [] });
});
