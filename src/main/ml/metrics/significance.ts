import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Estimate } from '../../../shared/evaluation.ts';

/** The 97.5th percentile of Student's t. NaN without any degree of freedom. */
export function computeStudentQuantile(degreesOfFreedom: number): number {
  return tQuantile(0.975, degreesOfFreedom);
}

/** The two-sided p value of the statistic `t`. */
export function computeTwoSidedP(t: number, degreesOfFreedom: number): number {
  return 2 * tCdf(-Math.abs(t), degreesOfFreedom);
}

/**
 * The mean of a score over two or more random splits, and the two-sided p of its being 0. Splits share most of their
 * documents, so the variance has Nadeau and Bengio's correction. `testToTrain` is 1/9 for 90/10 splits.
 */
export function estimateMeanOverSplits(scores: readonly number[], testToTrain: number): Estimate & { p: number } {
  const degreesOfFreedom = scores.length - 1;
  const value = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const variance = scores.reduce((sum, score) => sum + (score - value) ** 2, 0) / degreesOfFreedom;
  const standardError = Math.sqrt(variance * (1 / scores.length + testToTrain));
  const margin = computeStudentQuantile(degreesOfFreedom) * standardError;
  return {
    value,
    low: value - margin,
    high: value + margin,
    p: value ? computeTwoSidedP(value / standardError, degreesOfFreedom) : 1,
  };
}

/** Holm's correction of several p values, in their own order. */
export function applyHolmCorrection(pValues: readonly number[]): number[] {
  const sorted = pValues.toSorted((a, b) => a - b);
  const scaled = sorted.map((p, rank) => p * (pValues.length - rank));
  return pValues.map((p) => Math.min(1, Math.max(...scaled.slice(0, sorted.indexOf(p) + 1))));
}
