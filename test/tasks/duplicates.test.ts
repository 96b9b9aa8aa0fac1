import { expect, it } from 'vitest';
import { createTopicNotes } from '../support/topics.ts';
import { addBatch, runCli, startProject } from '../support/session.ts';

const report =
  'Seen in clinic with six weeks of cough and night sweats. The chest film shows a cavity in the right upper lobe. ' +
  'Three sputum samples were sent, and she will come back on Monday to hear the results and plan her treatment.';
const chinese =
  '患者因咳嗽咳痰两个月伴午后低热及盗汗来我院就诊，胸部平片示右上肺斑片状阴影并可见空洞形成，已留取三份痰标本送检，嘱其下周一复诊。';
const others = createTopicNotes(200).map(({ text }) => text);
const labels = ['A', 'B'];

it('finds duplicates and near duplicates in any script, and nothing else', async () => {
  const texts = [
    report,
    report.replace('Monday', 'Friday'),
    chinese,
    `${chinese}随访。`,
    'Normal.',
    ' NORMAL. ',
    'Abnormal.',
  ];
  const { api } = await startProject('single', [...texts, report.slice(0, 60), ...others], { labels });
  const { sets } = await api.duplicates.list({});
  expect(sets.map(({ exact, documents }) => [exact, ...documents.map(({ id }) => id)])).toEqual([
    [false, 'd1', 'd2'],
    [false, 'd3', 'd4'],
    [true, 'd5', 'd6'],
  ]);
});

it('lists conflicting labels first, and detects a later import', async () => {
  const { api, project, path, decide } = await startProject('single', [chinese, chinese, chinese, report], { labels });
  expect(await api.duplicates.of({ row: 4 })).toBeNull();
  addBatch(project, [`${report} Signed.`]);
  for (const [row, label] of [
    [1, 'A'],
    [2, 'A'],
    [4, 'A'],
    [5, 'B'],
  ])
    await decide(row, label);

  expect(await api.duplicates.of({ row: 4 })).toMatchObject({ size: 2, conflict: true, documents: [{ id: 'd5' }] });
  expect(await api.duplicates.list({ count: 1 })).toMatchObject({ total: 2, conflicts: 1, sets: [{ conflict: true }] });
  expect(JSON.parse((await runCli('duplicates', path, '--conflicts', '--json')).stdout)).toEqual([
    {
      exact: false,
      conflict: true,
      documents: [
        { id: 'd4', labels: ['A'] },
        { id: 'd5', labels: ['B'] },
      ],
    },
  ]);
});

it('shows no duplicate of an undecided member of the blind sample', async () => {
  const { api, decide } = await startProject('single', [report, `${report} Signed.`], {
    labels,
    settings: { blindShare: 1 },
  });
  await decide(1, 'A');
  expect(await api.duplicates.of({ row: 2 })).toMatchObject({ size: 2, documents: [] });
  await decide(2, 'B');
  expect(await api.duplicates.of({ row: 2 })).toMatchObject({ conflict: true, documents: [{ id: 'd1' }] });
});
