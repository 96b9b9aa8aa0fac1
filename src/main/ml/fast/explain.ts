import type { Span } from '../../../shared/suggestion.ts';
import type { FeatureSpace } from '../features/space.ts';
import type { FastModel } from './learner.ts';

const MAX_WORDS = 6;
const MAX_SPANS_PER_WORD = 3;
/** A word's minimum contribution, as a fraction of the highest and in log-odds. */
const MIN_RELATIVE_CONTRIBUTION = 0.2;
const MIN_LOGIT_CONTRIBUTION = 0.08;

/** Returns the words of `text` that contribute most to `output`. `weight` is relative to the highest contribution. */
export function findInfluentialWords(
  text: string,
  output: number,
  model: FastModel,
  space: FeatureSpace,
): (Span & { weight: number })[] {
  const { width, values } = model.weights;
  const { isExclusive, slope, shifts } = model.calibration;
  const contributions = space.computeContributions(text, (column) => {
    const row = values.subarray(column * width, column * width + shifts.length);
    return row[output] - (isExclusive ? row.reduce((sum, weight) => sum + weight) / row.length : 0);
  });

  // A word's contribution includes those of its affixes and of the bigram that it ends.
  const occurrences = [...Map.groupBy(contributions, ({ end }) => end)].map(([end, terms]) => ({
    start: Math.max(...terms.map(({ start }) => start)),
    end,
    contribution: terms.reduce((sum, { contribution }) => sum + contribution, 0),
  }));
  const words = [...Map.groupBy(occurrences, ({ start, end }) => text.slice(start, end).toLowerCase()).values()]
    .map((spans) => ({ spans, contribution: spans.reduce((sum, { contribution }) => sum + contribution, 0) }))
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, MAX_WORDS);
  return words
    .filter(
      ({ contribution }) =>
        slope * contribution >= MIN_LOGIT_CONTRIBUTION &&
        contribution >= MIN_RELATIVE_CONTRIBUTION * words[0].contribution,
    )
    .flatMap(({ spans, contribution }) =>
      spans
        .filter((span) => span.contribution > 0)
        .sort((a, b) => a.start - b.start)
        .slice(0, MAX_SPANS_PER_WORD)
        .map(({ start, end }) => ({ start, end, weight: contribution / words[0].contribution })),
    );
}
