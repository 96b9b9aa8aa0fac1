import { expect, test } from 'vitest';
import { startProject } from '../support/session.ts';

const texts = [
  'Fièvre and a dry cough.',
  'A cough, dry at night.',
  '患者咳嗽三周。',
  'NOT "quoted" (yet) OR *starred*',
];

test('search finds words, phrases, ids and Chinese, and takes no operators', async () => {
  const { api } = await startProject('single', texts);
  const searchRows = async (search) =>
    (await api.documents.list({ filter: { search }, count: 9 })).map(({ row }) => row);
  expect(await searchRows('DRY coug')).toEqual([1, 2]);
  expect(await searchRows('cou')).toEqual([]);
  expect(await searchRows('"dry cough"')).toEqual([1]);
  expect(await searchRows('fievre')).toEqual([1]);
  expect(await searchRows('咳嗽')).toEqual([3]);
  expect(await searchRows('d2')).toEqual([2]);
  expect(await searchRows('NOT "quoted (yet OR *')).toEqual([4]);
  expect(await searchRows('"')).toEqual([]);
});

test('filters by state and label, a page at a time', async () => {
  const { api, decide } = await startProject('single', texts, { labels: ['A', 'B'] });
  await decide(1, 'A');
  await decide(3, 'B');
  await api.decisions.record({ row: 4, answer: 'unsure' });
  const [label] = await api.decisions.labelIds(['B']);
  const listRows = async (filter, page = {}) =>
    (await api.documents.list({ filter, count: 9, ...page })).map(({ row }) => row);
  expect(await listRows({ state: 'undecided' })).toEqual([2]);
  expect(await listRows({ state: 'unsure' })).toEqual([4]);
  expect(await listRows({ label })).toEqual([3]);
  expect(await listRows({}, { after: 1, count: 2 })).toEqual([2, 3]);
  expect(await api.documents.browse({ filter: { state: 'gold' }, count: 1 })).toMatchObject({
    found: [{ row: 1 }],
    total: 2,
  });
});

test('filters combine, and a label that is only named in the evidence does not match', async () => {
  const { api, decide } = await startProject('multi', texts, { labels: ['A', 'B'] });
  const [a, b] = await api.decisions.labelIds(['A', 'B']);
  await decide(1, 'A', 'B');
  await api.decisions.record({ row: 2, answer: { labels: [a], evidence: [{ label: b, start: 2, end: 7 }] } });
  const listRows = async (filter) => (await api.documents.list({ filter, count: 9 })).map(({ row }) => row);
  expect(await listRows({ search: 'cough', label: a, state: 'gold', batch: 1 })).toEqual([1, 2]);
  expect(await listRows({ search: 'cough', label: b })).toEqual([1]);
  expect(await listRows({ search: 'cough', state: 'undecided' })).toEqual([]);
  expect(await listRows({ rows: [4, 2, 3, 4], state: 'undecided' })).toEqual([3, 4]);
  expect(await listRows({ rows: [] })).toEqual([]);
});
