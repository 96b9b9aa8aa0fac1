import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHistory } from '../../src/main/storage/decisions.ts';
import { readGold } from '../../src/main/storage/gold.ts';
import { readTask } from '../../src/main/storage/task.ts';
import { getLabelName } from '../../src/shared/task.ts';
import { addBatch, startProject } from '../support/session.ts';

const readGoldNames = (project) =>
  Object.fromEntries(
    readGold(project, 'trainable').map(({ row, answer }) => [
      row,
      answer.labels.map((id) => getLabelName(readTask(project), id)),
    ]),
  );

test('"none of these" is gold, and "unsure" is not', async () => {
  const { api, project, decide } = await startProject('tb', ['one', 'two']);
  await decide(1);
  await api.decisions.record({ row: 2, answer: 'unsure' });
  expect(readGoldNames(project)).toEqual({ 1: [] });
});

test('two annotators who disagree produce a conflict, not gold', async () => {
  const { api, project, decide } = await startProject('tb', ['one', 'two']);
  for (const [name, second] of [
    ['Coder A', 'TB'],
    ['Coder B', 'Non-TB'],
  ]) {
    await api.session.setAnnotator({ name });
    await decide(1, 'TB');
    await decide(2, second);
  }
  expect(readGoldNames(project)).toEqual({ 1: ['TB'] });
  expect((await api.projects.overview()).counts.conflicts).toBe(1);
});

test('undo adds a row, survives a restart, and restores the previous decision', async () => {
  const { api, session, path, decide } = await startProject('tb', ['one']);
  const first = await decide(1, 'TB');
  const second = await decide(1, 'Non-TB');
  await api.projects.open({ path });
  await api.decisions.undo();
  expect(readGoldNames(session.project)).toEqual({ 1: ['TB'] });
  expect(readHistory(session.project, 1).map(({ kind, supersedes }) => [kind, supersedes])).toEqual([
    ['answer', null],
    ['answer', first.id],
    ['undo', second.id],
  ]);
});

test('any sequence of decisions and undos behaves as a stack', async () => {
  const { api, project, decide } = await startProject('tb');
  const step = fc.option(fc.tuple(fc.nat(2), fc.constantFrom('TB', 'Non-TB')), { freq: 2 });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 14 }), async (steps) => {
      const rows = addBatch(project, ['one', 'two', 'three']);
      const stack: [number, string[]][] = [];
      for (const step of steps) {
        if (step) await decide(rows[step[0]], step[1]);
        else expect((await api.decisions.undo())?.subject).toBe(stack.pop()?.[0]);
        if (step) stack.push([rows[step[0]], [step[1]]]);
      }
      expect(readGoldNames(project)).toEqual(Object.fromEntries(stack));
      while (await api.decisions.undo());
    }),
    { numRuns: 20 },
  );
});

test('decisions follow a renamed label, and an added one can be used at once', async () => {
  const { api, project, decide } = await startProject('tb', ['one', 'two']);
  await decide(1, 'non-tb');
  const [id] = await api.decisions.labelIds(['Non-TB']);
  await api.projects.renameLabel({ id, name: 'Other lung disease' });
  await api.projects.addLabel({ name: 'Latent' });
  await decide(2, 'Latent');
  expect(readGoldNames(project)).toEqual({ 1: ['Other lung disease'], 2: ['Latent'] });
});

test('an answer that is invalid for the task is rejected, and nothing is written', async () => {
  const { api, project, decide } = await startProject('tb', ['one']);
  await expect(decide(1, 'Measles')).rejects.toThrow('There is no label “Measles”. This project has “TB”, “Non-TB”.');
  await expect(decide(1, 'TB', 'Non-TB')).rejects.toThrow('takes one label');
  await expect(api.decisions.record({ row: 1, answer: { labels: ['no such id'] } })).rejects.toThrow('not in this');
  await expect(decide(9, 'TB')).rejects.toThrow('no longer in the project');
  expect(project.value('SELECT count(*) FROM decisions')).toBe(0);
});

test('changing one setting leaves the others as they were', async () => {
  const { api } = await startProject('tb');
  const settings = await api.projects.changeSettings({ similarity: 0.9 });
  expect(settings).toMatchObject({ similarity: 0.9, ruleChoice: 'first-label', blindShare: 0 });
  await expect(api.projects.changeSettings({ similarity: 85 })).rejects.toThrow('similarity');
});
