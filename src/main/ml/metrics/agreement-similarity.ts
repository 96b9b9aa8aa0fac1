import { createSeededRandom, shuffleInPlace } from '../../../shared/random.ts';
import type { PackedLists } from './agreement-lists.ts';

/** The similarity of two answers, from 0 to 1. Answers are identified by index. */
export interface Similarity {
  compare(first: number, second: number): number;
  /** For each answer with a non-zero `queryWeights` entry, its expected similarity to one drawn from `fractions`. */
  computeExpected(fractions: Float64Array, queryWeights: Float64Array): Float64Array;
}

export const nominalSimilarity: Similarity = {
  compare: (first, second) => Number(first === second),
  computeExpected: (fractions) => fractions,
};

/** The similarity that `compare` gives. An expected value takes time quadratic in the number of distinct answers. */
export function createSimilarity(compare: Similarity['compare']): Similarity {
  return {
    compare,
    computeExpected: (fractions, queryWeights) =>
      queryWeights.map(
        (weight, answer) =>
          weight && fractions.reduce((sum, fraction, other) => sum + fraction * compare(answer, other), 0),
      ),
  };
}

/** Above this many pairs of distinct sets with a common label, the expected similarity is estimated by sampling. */
const MAX_EXACT_PAIRS = 5_000_000;
const SAMPLED_PAIRS = 100_000;
const SAMPLE_SIZE = 4000;

/** Passonneau's MASI: the Jaccard index, times 1 for equal sets, 2/3 for a subset and 1/3 for any other overlap. */
function computeMasi(shared: number, first: number, second: number): number {
  if (shared === first && shared === second) return 1;
  return (shared / (first + second - shared)) * (shared === Math.min(first, second) ? 2 / 3 : 1 / 3);
}

/** MASI similarity between distinct sets of label indexes. */
export class MasiSimilarity implements Similarity {
  readonly #starts: Int32Array;
  readonly #labels: Int32Array;
  /** A label is in the set `#marked` if its entry equals that set's index. */
  readonly #marks: Int32Array;
  #marked = -1;

  constructor(sets: PackedLists, labelCount: number) {
    this.#starts = new Int32Array(sets.starts);
    this.#labels = new Int32Array(sets.items);
    this.#marks = new Int32Array(labelCount).fill(-1);
  }

  compare(first: number, second: number): number {
    if (first === second) return 1;
    const starts = this.#starts;
    const labels = this.#labels;
    const marks = this.#marks;
    if (this.#marked !== first)
      for (let index = starts[first]; index < starts[first + 1]; index++) marks[labels[index]] = first;
    this.#marked = first;
    let shared = 0;
    for (let index = starts[second]; index < starts[second + 1]; index++)
      shared += Number(marks[labels[index]] === first);
    return computeMasi(shared, this.#getSize(first), this.#getSize(second));
  }

  computeExpected(fractions: Float64Array, queryWeights: Float64Array): Float64Array {
    const setsByLabel = new Int32Array(this.#marks.length);
    let pairs = 0;
    for (let set = 0; set < fractions.length; set++) {
      if (fractions[set] || queryWeights[set])
        for (const label of this.#getMembers(set)) pairs += 2 * setsByLabel[label]++;
      if (pairs > MAX_EXACT_PAIRS) return this.#estimateMeans(fractions, queryWeights);
    }
    return this.#computeExactMeans(fractions, queryWeights);
  }

  #getSize(set: number): number {
    return this.#starts[set + 1] - this.#starts[set];
  }

  #getMembers(set: number): Int32Array {
    return this.#labels.subarray(this.#starts[set], this.#starts[set + 1]);
  }

  #computeExactMeans(fractions: Float64Array, queryWeights: Float64Array): Float64Array {
    const setsByLabel = Array.from(this.#marks, (): number[] => []);
    fractions.forEach(
      (fraction, set) => fraction && this.#getMembers(set).forEach((label) => setsByLabel[label].push(set)),
    );
    const shared = new Int32Array(fractions.length);
    return queryWeights.map((weight, set) => {
      if (!weight) return 0;
      if (!this.#getSize(set)) return fractions[set];
      const overlappingSets: number[] = [];
      for (const label of this.#getMembers(set))
        for (const other of setsByLabel[label]) if (!shared[other]++) overlappingSets.push(other);
      let mean = 0;
      for (const other of overlappingSets) {
        mean += fractions[other] * computeMasi(shared[other], this.#getSize(set), this.#getSize(other));
        shared[other] = 0;
      }
      return mean;
    });
  }

  /**
   * Each set is compared with a number of samples proportional to its weight, which minimises the error of the mean.
   */
  #estimateMeans(fractions: Float64Array, queryWeights: Float64Array): Float64Array {
    const random = createSeededRandom(1);
    const sampledSets: number[] = [];
    let remainder = random();
    for (let set = 0; set < fractions.length; set++)
      for (remainder -= fractions[set] * SAMPLE_SIZE; remainder < 0; remainder++) sampledSets.push(set);
    shuffleInPlace(sampledSets, random);
    const means = new Float64Array(fractions.length);
    let sampleIndex = 0;
    for (let set = 0; set < fractions.length; set++) {
      const comparisonCount = Math.ceil(queryWeights[set] * SAMPLED_PAIRS);
      for (let comparison = 0; comparison < comparisonCount; comparison++) {
        means[set] += this.compare(set, sampledSets[sampleIndex]) / comparisonCount;
        if (++sampleIndex === sampledSets.length) sampleIndex = 0;
      }
    }
    return means;
  }
}
