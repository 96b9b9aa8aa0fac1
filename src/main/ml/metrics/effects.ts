import type { Estimate } from '../../../shared/evaluation.ts';
import { estimateProportion } from './intervals.ts';
import { computeStudentQuantile } from './significance.ts';

const ITERATION_COUNT = 200;

/**
 * Fits `scores` as a sum of one effect for each factor, by least squares, which removes the confounding between
 * factors in an incomplete grid. `factors` give each score's level. Returns each level's mean score, with a 95%
 * interval from the residuals or, if there are none, from the sample size `documents`.
 */
export function fitMainEffects<Level>(scores: number[], factors: Level[][], documents: number): Map<Level, Estimate>[] {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const residuals = scores.map((score) => score - mean);
  const levels = factors.map((factor) =>
    Array.from(
      Map.groupBy(factor.keys(), (index) => factor[index]),
      ([level, members]) => ({ level, members, effect: 0 }),
    ),
  );
  for (let pass = 0; pass < ITERATION_COUNT; pass++) {
    for (const level of levels.flat()) {
      const step = level.members.reduce((sum, index) => sum + residuals[index], 0) / level.members.length;
      level.effect += step;
      for (const index of level.members) residuals[index] -= step;
    }
  }

  const degreesOfFreedom = scores.length - 1 - (levels.flat().length - factors.length);
  const variance = residuals.reduce((sum, residual) => sum + residual ** 2, 0) / degreesOfFreedom;
  const clampScore = (score: number): number => Math.max(0, Math.min(1, score));
  const estimateLevel = (value: number, count: number): Estimate => {
    if (degreesOfFreedom < 1 || variance < 1e-12) return estimateProportion(value * documents, documents);
    const margin = computeStudentQuantile(degreesOfFreedom) * Math.sqrt(variance / count);
    return { value, low: clampScore(value - margin), high: clampScore(value + margin) };
  };
  return levels.map(
    (all) =>
      new Map(
        all.map(({ level, members, effect }) => [level, estimateLevel(clampScore(mean + effect), members.length)]),
      ),
  );
}
