import type { Evidence } from '../../../shared/suggestion.ts';
import { selectTopTerms } from '../models/model.ts';
import type { TokenSequence } from './network.ts';

const MAX_WORDS = 40;
const MIN_WEIGHT = 0.1;

/** Returns the words whose weight for `label` is above the mean, in text order, scaled to a maximum of 1. */
export function buildHeatMap({ starts, ends }: TokenSequence, weights: Float32Array, label: string): Evidence[] {
  const mean = weights.reduce((total, weight) => total + weight, 0) / weights.length;
  // A word may be read as several tokens.
  const words = new Map<number, { start: number; end: number; contribution: number }>();
  weights.forEach((weight, index) => {
    const contribution = Math.max(weight - mean, words.get(starts[index])?.contribution ?? 0);
    words.set(starts[index], { start: starts[index], end: ends[index], contribution });
  });
  return selectTopTerms([...words.values()], MAX_WORDS, MIN_WEIGHT)
    .map(({ start, end, weight }): Evidence => ({ label, start, end, status: 'present', weight }))
    .sort((a, b) => a.start - b.start);
}
