import { createSeededRandom, shuffleInPlace } from '../../../shared/random.ts';

type Key = string | number;

export interface SplitItem {
  /** Empty for "none of these", which is a stratum too. */
  labels: readonly Key[];
  /** Documents of one patient, and duplicate texts, share a group. */
  group: Key;
}

/** Item indexes, in ascending order. */
export interface IndexSplit {
  train: number[];
  test: number[];
}

interface Stratum {
  total: number;
  assignedCounts: Float64Array;
}

interface Group {
  members: number[];
  counts: Map<Stratum, number>;
  minStratumSize: number;
}

/** The weight of partition size in the cost. It is small, so that label balance dominates. */
const SIZE_WEIGHT = 0.1;

function buildGroups(items: readonly SplitItem[], parts: number): Group[] {
  const strata = new Map<Key | null, Stratum>();
  const groups = new Map<Key, Group>();
  items.forEach((item, position) => {
    const group: Group = groups.get(item.group) ?? { members: [], counts: new Map(), minStratumSize: Infinity };
    groups.set(item.group, group);
    group.members.push(position);
    for (const label of item.labels.length ? item.labels : [null]) {
      const stratum = strata.get(label) ?? { total: 0, assignedCounts: new Float64Array(parts) };
      strata.set(label, stratum);
      stratum.total++;
      group.counts.set(stratum, (group.counts.get(stratum) ?? 0) + 1);
    }
  });
  for (const group of groups.values()) {
    for (const { total } of group.counts.keys()) group.minStratumSize = Math.min(group.minStratumSize, total);
  }
  return [...groups.values()];
}

/**
 * Assigns whole groups to partitions of the given `fractions`, stratified by label.
 * Returns each partition's item indexes in ascending order. With few groups, a partition may be empty.
 */
export function createStratifiedPartitions(
  items: readonly SplitItem[],
  fractions: readonly number[],
  seed: number,
): number[][] {
  const groups = shuffleInPlace(buildGroups(items, fractions.length), createSeededRandom(seed));
  // Large groups and rare labels are the hardest to balance, so they go first.
  groups.sort((a, b) => b.members.length - a.members.length || a.minStratumSize - b.minStratumSize);

  const parts = fractions.map((): number[] => []);
  for (const { members, counts } of groups) {
    // The sum of count² / fraction is minimal for proportional partitions. The cost is the group's increment to it.
    const costs = fractions.map((fraction, part) => {
      let cost = (SIZE_WEIGHT * members.length * (2 * parts[part].length + members.length)) / items.length;
      for (const [{ assignedCounts, total }, count] of counts)
        cost += (count * (2 * assignedCounts[part] + count)) / total;
      return cost / fraction;
    });
    const part = costs.indexOf(Math.min(...costs));
    for (const member of members) parts[part].push(member);
    for (const [{ assignedCounts }, count] of counts) assignedCounts[part] += count;
  }
  return parts.map((part) => part.sort((a, b) => a - b));
}

export function createStratifiedSplit(items: readonly SplitItem[], testFraction: number, seed: number): IndexSplit {
  const [train, test] = createStratifiedPartitions(items, [1 - testFraction, testFraction], seed);
  return { train, test };
}

/** Cross-validation folds: every item is tested once. There are fewer than `count` when groups run out. */
export function createStratifiedFolds(items: readonly SplitItem[], count: number, seed: number): IndexSplit[] {
  return createStratifiedPartitions(items, Array(count).fill(1 / count), seed)
    .filter((test) => test.length)
    .map((test) => {
      const tested = new Set(test);
      return { train: [...items.keys()].filter((position) => !tested.has(position)), test };
    });
}
