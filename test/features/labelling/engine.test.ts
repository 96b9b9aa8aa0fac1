import { expect, test } from 'vitest';
import { addBatch, runCli, countMatches, startProject } from '../../support/session.ts';
import { getEngine } from '../../../src/main/features/labelling/service.ts';

const POLL_OPTIONS = { timeout: 30_000 };
const topics = { heart: 'angina stent coronary valve murmur', skin: 'rash eczema itch ointment blister' };
const texts = Array.from({ length: 40 }, (_, index) => {
  const words = Object.values(topics)[index % 2].split(' ');
  return `Seen on visit ${index} with ${words.toSpliced(index % 5, 1).join(', ')}.`;
});
const startLiveProject = () => startProject('single', texts, { labels: ['A', 'B'], live: true });
const waitUntilEngineCurrent = (session) =>
  expect.poll(() => getEngine(session).state.current, POLL_OPTIONS).toBe(true);

test('the fast learner follows decisions, and forgets those that are undone', async () => {
  const { api, session, decide } = await startLiveProject();
  const [a, b] = await api.decisions.labelIds(['A', 'B']);
  const getSuggestedLabels = async () => {
    await waitUntilEngineCurrent(session);
    return Promise.all([39, 40].map(async (row) => (await api.documents.suggestion({ row })).labels));
  };
  for (const row of [1, 2, 3, 4, 5, 6]) await decide(row, row % 2 ? 'A' : 'B');
  expect(await getSuggestedLabels()).toEqual([[a], [b]]);

  while (await api.decisions.undo());
  for (const row of [1, 2, 3, 4, 5, 6]) await decide(row, row % 2 ? 'B' : 'A');
  expect(await getSuggestedLabels()).toEqual([[b], [a]]);
  expect(getEngine(session).state.examples).toBe(6);
});

test('the cached queue is available on reopening, before the engine has started', async () => {
  const { api, session, path, decide } = await startLiveProject();
  for (const row of [1, 2]) await decide(row, row % 2 ? 'A' : 'B');
  await waitUntilEngineCurrent(session);
  await api.documents.suggestion({ row: 3 });
  const before = await api.queue.next({ count: 5 });
  await api.projects.open({ path });
  expect(await api.queue.next({ count: 5 })).toEqual(before);
  expect(getEngine(session).state.rankings).toBe(0);
});

test('what the command line writes reaches an open window', async () => {
  const { session, path } = await startLiveProject();
  expect((await runCli('label', path, 'd1', 'A')).status).toBe(0);
  await expect.poll(() => getEngine(session).state.examples, POLL_OPTIONS).toBe(1);
});

test('documents that are added or removed are found, or no longer found', async () => {
  const { api, session, project } = await startLiveProject();
  const pollMatchCount = (search) => expect.poll(() => countMatches(api, { search }), POLL_OPTIONS);
  const countIndexedDocuments = () => project.value('SELECT count(*) FROM cache.search_docsize');
  await pollMatchCount('angina').toBe(16);
  const [row] = addBatch(project, ['A zebra bite.']);
  session.notifyChanged();
  await pollMatchCount('zebra').toBe(1);
  project.run('DELETE FROM subjects WHERE row = ?', row);
  session.notifyChanged();
  await expect.poll(countIndexedDocuments, POLL_OPTIONS).toBe(40);
  await waitUntilEngineCurrent(session);
  expect(getEngine(session).state.failure).toBeNull();
});

test('labelling continues when the encoder cannot be loaded, and the reason is given', async () => {
  const { api, session, decide } = await startLiveProject();
  await api.projects.changeSettings({ encoder: 'absent' });
  await expect.poll(() => getEngine(session).state.encoderProblem, POLL_OPTIONS).toContain('absent is not installed');
  await decide(1, 'A');
  await expect.poll(() => getEngine(session).state.examples, POLL_OPTIONS).toBe(1);
});

test('a cancelled job ends with a plain message, and status lists it only while it runs', async () => {
  const { api, session } = await startProject('tb', texts);
  const rejection = expect(api.queue.next({ count: 1 })).rejects.toThrow('Cancelled.');
  await expect.poll(() => api.projects.jobs(), { interval: 1 }).toEqual(['Updating the queue']);
  await api.session.cancelJob({ id: session.jobs.list()[0].id });
  await rejection;
  expect(await api.projects.jobs()).toEqual([]);
});
