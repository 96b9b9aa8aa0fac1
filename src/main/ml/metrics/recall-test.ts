import hypergeometricCdf from '@stdlib/stats-base-dists-hypergeometric-cdf';
import type { RecallTest } from '../../../shared/assessment.ts';

export interface ScreeningSequence {
  /** For each screened record, in the order of screening, whether it was included. */
  included: readonly boolean[];
  unscreened: number;
}

/**
 * Callaghan and Müller-Hansen's stopping test (Systematic Reviews, 2020). It treats each run of the latest decisions as
 * a random draw from the records that were left, which errs on the safe side if likelier records came first.
 */
export function runRecallTest(
  { included, unscreened }: ScreeningSequence,
  recall: number,
  confidence: number,
): RecallTest {
  const total = included.length + unscreened;
  // Of the runs that hold the same included records, the longest is the strongest evidence.
  const starts = [0, ...included.flatMap((isIncluded, index) => (isIncluded ? [index + 1] : []))];
  const includedCount = starts.length - 1;

  const computeRunP = (runIndex: number, missed: number, screened: number): number => {
    if (missed > total - screened) return 0;
    const [start, inRun] = [starts[runIndex], includedCount - runIndex];
    return computeLowerTail(inRun, total - start, inRun + missed, screened - start);
  };
  // The latest runs are the cheapest to test, and the likeliest to reject.
  const rejects = (missed: number, screened: number): boolean =>
    starts.findLastIndex((_, runIndex) => computeRunP(runIndex, missed, screened) < 1 - confidence) >= 0;

  // The fewest missed records that put recall below the target. The epsilon undoes rounding, as in 19 / 0.95.
  const minMissedBelowTarget = Math.floor(includedCount / recall + 1e-9) - includedCount + 1;
  const maxMissed = findFirstInteger((missed) => rejects(missed, included.length), unscreened + 1) - 1;
  return {
    p: starts.reduce(
      (min, _, runIndex) => Math.min(min, computeRunP(runIndex, minMissedBelowTarget, included.length)),
      1,
    ),
    passed: rejects(minMissedBelowTarget, included.length),
    needed: findFirstInteger((more) => rejects(minMissedBelowTarget, included.length + more), unscreened),
    recallAtLeast: maxMissed ? includedCount / (includedCount + maxMissed) : 1,
  };
}

/** Binary search for the smallest integer up to `last` for which the monotonic predicate `passes` is true. */
function findFirstInteger(passes: (value: number) => boolean, last: number): number {
  let [low, high] = [0, last];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The probability of at most `hits` marked items among `draws`. `hypergeometricCdf` recurs downwards from its argument
 * and underflows to 0 far above the mean, so there the complement is taken, from the marked items left undrawn.
 */
function computeLowerTail(hits: number, population: number, marked: number, draws: number): number {
  return hits * population < draws * marked
    ? hypergeometricCdf(hits, population, marked, draws)
    : 1 - hypergeometricCdf(marked - hits - 1, population, marked, population - draws);
}
