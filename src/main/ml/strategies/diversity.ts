import { computeDotProduct } from '../features/weights.ts';

export interface DiversityCandidate {
  topics: Float32Array;
  /** The utility of labelling this candidate. */
  utility: number;
}

/**
 * Selects the `count` candidates that best represent the others, given `labelledTopics`, by greedy facility location
 * (Wei, Iyer and Bilmes 2015). Outliers and duplicates of a selected candidate have little gain.
 */
export function selectRepresentatives<Item extends DiversityCandidate>(
  candidates: Item[],
  labelledTopics: Float32Array[],
  count: number,
): Item[] {
  const candidateCount = candidates.length;
  const similarities = new Float32Array(candidateCount * candidateCount);
  const coverage = new Float32Array(candidateCount);
  candidates.forEach(({ topics }, first) => {
    for (let second = 0; second <= first; second++) {
      similarities[first * candidateCount + second] = similarities[second * candidateCount + first] = computeDotProduct(
        topics,
        candidates[second].topics,
      );
    }
    for (const other of labelledTopics) coverage[first] = Math.max(coverage[first], computeDotProduct(topics, other));
  });

  const utilities = Float32Array.from(candidates, (candidate) => candidate.utility);
  const remaining = new Set(candidates.keys());
  const selected: Item[] = [];
  while (selected.length < count && remaining.size) {
    let best = 0;
    let bestGain = -1;
    for (const candidate of remaining) {
      let gain = 0;
      for (let other = 0; other < candidateCount; other++) {
        gain += utilities[other] * Math.max(0, similarities[candidate * candidateCount + other] - coverage[other]);
      }
      if (gain > bestGain) [best, bestGain] = [candidate, gain];
    }
    remaining.delete(best);
    selected.push(candidates[best]);
    for (let other = 0; other < candidateCount; other++)
      coverage[other] = Math.max(coverage[other], similarities[best * candidateCount + other]);
  }
  return selected;
}
