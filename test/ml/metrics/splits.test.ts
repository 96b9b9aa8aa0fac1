import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createStratifiedFolds,
  createStratifiedPartitions,
  createStratifiedSplit,
} from '../../../src/main/ml/metrics/splits.ts';

const repeat = (count, labels) => Array.from({ length: count }, () => labels);
const createUngroupedItems = (labelLists) => labelLists.map((labels, group) => ({ labels, group }));
const countLabel = (items, positions, label) => positions.filter((index) => items[index].labels.includes(label)).length;

test('a 90/10 split holds a tenth of each label, and of "none of these"', () => {
  const items = createUngroupedItems([
    ...repeat(200, ['a']),
    ...repeat(30, ['b']),
    ...repeat(10, ['c']),
    ...repeat(20, []),
  ]);
  const { test } = createStratifiedSplit(items, 0.1, 1);
  expect(['a', 'b', 'c'].map((label) => countLabel(items, test, label))).toEqual([20, 3, 1]);
  expect(test).toHaveLength(26);
});

test('a rare label that only comes with a common one reaches every fold', () => {
  const items = createUngroupedItems([...repeat(95, ['common']), ...repeat(5, ['common', 'rare'])]);
  for (const { test } of createStratifiedFolds(items, 5, 3)) {
    expect([countLabel(items, test, 'rare'), test.length]).toEqual([1, 20]);
  }
});

test('the seed decides the split', () => {
  const items = createUngroupedItems(repeat(100, ['a']));
  expect(createStratifiedSplit(items, 0.1, 1)).toEqual(createStratifiedSplit(items, 0.1, 1));
  expect(createStratifiedSplit(items, 0.1, 1)).not.toEqual(createStratifiedSplit(items, 0.1, 2));
});

test('a partition with fraction 0 stays empty', () => {
  expect(createStratifiedPartitions(createUngroupedItems(repeat(3, ['a'])), [0, 1], 1)).toEqual([[], [0, 1, 2]]);
});

test('folds test every document once, and never split a group', () => {
  const item = fc.record({ labels: fc.subarray(['a', 'b', 'c']), group: fc.nat(12) });
  fc.assert(
    fc.property(fc.array(item, { maxLength: 60 }), fc.nat(), (items, seed) => {
      const folds = createStratifiedFolds(items, 5, seed);
      expect(folds.flatMap(({ test }) => test).sort((a, b) => a - b)).toEqual([...items.keys()]);
      for (const { train, test } of folds) {
        const trained = new Set(train.map((index) => items[index].group));
        expect(test.filter((index) => trained.has(items[index].group))).toEqual([]);
        expect(train.length + test.length).toBe(items.length);
      }
    }),
  );
});
