import { createRouterClient } from '@orpc/server';
import { expect, onTestFinished, test } from 'vitest';
import { router } from '../../src/main/api/router.ts';
import { Session } from '../../src/main/sessions/session.ts';
import { startProject } from '../support/session.ts';

const TEXTS = ['A dry cough.', 'A broken wrist.', 'A sore throat.', 'A twisted ankle.'];

/** Opens one project, in which each document needs two annotators, in a session for Ada and another for Ben. */
async function openTwoSessions(live = false) {
  const settings = { annotators: 2, overlapShare: 1 };
  const ada = await startProject('single', TEXTS, { labels: ['A', 'B'], settings, live });
  const session = new Session(ada.session.registry);
  onTestFinished(() => session.close());
  const ben = { session, api: createRouterClient(router, { context: { session } }) };
  await ben.api.projects.open({ path: ada.path });
  await ada.api.session.setAnnotator({ name: 'Ada' });
  await ben.api.session.setAnnotator({ name: 'Ben' });
  return { ada, ben };
}

async function recordLabel({ api }, row, name) {
  await api.decisions.record({ row, answer: { labels: await api.decisions.labelIds([name]) } });
}

const listQueuedRows = async ({ api }) => (await api.queue.next({ count: 10 })).map(({ row }) => row).sort();
const readDecision = async ({ api }, row) => (await api.documents.open({ row })).decision;

test.for([false, true])(
  'two sessions on one project have their own decisions, undo and queue (live: %s)',
  async (live) => {
    const { ada, ben } = await openTwoSessions(live);
    expect(ben.session.openProject).toBe(ada.session.openProject);

    await recordLabel(ada, 1, 'A');
    await recordLabel(ada, 2, 'A');
    await recordLabel(ben, 1, 'B');
    await recordLabel(ben, 3, 'B');
    const [labelA, labelB] = await ada.api.decisions.labelIds(['A', 'B']);
    expect(await readDecision(ada, 1)).toMatchObject({ annotator: 'Ada', answer: { labels: [labelA] } });
    expect(await readDecision(ben, 1)).toMatchObject({ annotator: 'Ben', answer: { labels: [labelB] } });
    expect(await readDecision(ben, 2)).toBeNull();
    expect(await listQueuedRows(ada)).toEqual([3, 4]);
    expect(await listQueuedRows(ben)).toEqual([2, 4]);

    // Ben's decision is the newest in the project, and Ada's undo leaves it.
    expect(await ada.api.decisions.undo()).toMatchObject({ annotator: 'Ada', documentId: 'd2' });
    expect(await readDecision(ben, 3)).toMatchObject({ annotator: 'Ben' });
    expect(await listQueuedRows(ada)).toEqual([2, 3, 4]);
    expect(await listQueuedRows(ben)).toEqual([2, 4]);
  },
);

test('a change in one session raises the revision of the other', async () => {
  const { ada, ben } = await openTwoSessions();
  const { revision } = ben.session;
  await recordLabel(ada, 1, 'A');
  expect(ben.session.revision).toBe(revision + 1);
});

test('the project stays open until its last session closes', async () => {
  const { ada, ben } = await openTwoSessions();
  await ada.api.projects.close();
  await expect(ada.api.projects.overview()).rejects.toThrow('No project is open.');
  await recordLabel(ben, 1, 'B');
  expect(ada.project.isOpen).toBe(true);
  await ben.api.projects.close();
  expect(ada.project.isOpen).toBe(false);
});

test('restoring a backup closes the replaced project in the other session', async () => {
  const { ada, ben } = await openTwoSessions();
  await ada.api.backups.make();
  await recordLabel(ben, 1, 'B');
  await ada.api.backups.restore({ path: ada.path });
  expect(ben.session.isOpen).toBe(false);
  await ben.api.projects.open({ path: ada.path });
  expect(await readDecision(ben, 1)).toBeNull();
});
