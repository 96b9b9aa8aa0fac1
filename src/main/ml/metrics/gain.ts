import type { Estimate } from '../../../shared/evaluation.ts';
import { type EvaluationCase, buildCaseTable } from './cases.ts';
import { computeBootstrapEstimate, generateResamples } from './intervals.ts';
import { createTableScorer } from './metrics.ts';

/**
 * Estimates the F1 of `after` minus that of `before` on the same documents: macro F1 if `single`, else micro F1.
 * The paired bootstrap detects far smaller differences than two separate intervals would.
 */
export function estimateF1Gain(
  single: boolean,
  before: EvaluationCase[],
  after: EvaluationCase[],
  seed: number,
): Estimate | null {
  const tables = [before, after].map((cases) => buildCaseTable(cases, single, []));
  const [scoreBefore, scoreAfter] = tables.map(createTableScorer);
  const average = single ? 'macro' : 'micro';
  const computeGain = (weights: Int32Array): number =>
    scoreAfter(weights)[average].f1 - scoreBefore(weights)[average].f1;
  const { groups, groupCount } = tables[0];
  const samples = new Float32Array(generateResamples(groups, groupCount, seed).map(computeGain).toArray());
  return computeBootstrapEstimate(computeGain(new Int32Array(groups.length).fill(1)), samples, {
    min: -1,
    max: 1,
    units: groupCount,
  });
}
