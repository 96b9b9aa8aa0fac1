import { expect, test } from 'vitest';
import { startProject } from '../support/session.ts';

test('a draft is per annotator, is hidden by a decision, and is restored by an undo', async () => {
  const { api, path } = await startProject('tb', ['A cough.', 'A rash.']);
  const readDraft = async (row) => (await api.documents.open({ row })).draft;
  await api.session.setAnnotator({ name: 'A' });
  await api.documents.keepDraft({ row: 2, draft: { comment: 'Check the scan' } });
  await api.projects.close();
  await api.projects.open({ path });
  expect([await api.documents.unfinished(), await readDraft(2)]).toEqual([2, { comment: 'Check the scan' }]);
  expect((await api.projects.overview()).counts.undecided).toBe(2);

  await api.session.setAnnotator({ name: 'B' });
  expect([await api.documents.unfinished(), await readDraft(2)]).toEqual([null, {}]);

  await api.session.setAnnotator({ name: 'A' });
  await api.decisions.record({ row: 2, answer: 'unsure' });
  expect([await api.documents.unfinished(), await readDraft(2)]).toEqual([null, {}]);
  await api.decisions.undo();
  expect(await readDraft(2)).toEqual({ comment: 'Check the scan' });
});

test('a draft made from suggestions is not shown once they are hidden', async () => {
  const { api } = await startProject('tb', ['A cough.']);
  await api.documents.keepDraft({ row: 1, draft: { answer: { labels: await api.decisions.labelIds(['TB']) } } });
  await api.projects.changeSettings({ suggestions: false });
  expect((await api.documents.open({ row: 1 })).draft).toEqual({});
});
