import { computeSelectionScore, computePointMetrics } from '../metrics/point-metrics.ts';
import type { Targets } from '../learners/learner.ts';
import { selectClasses } from '../models/model.ts';

/** Ordered so that a threshold near 0.5 wins a tie. */
const THRESHOLDS = [0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05];
const MIN_PROBABILITY = 1e-7;

/** A network's metrics on the validation documents. */
export interface ValidationMetrics {
  /** Cross-entropy per document, whichever loss it is trained on. */
  loss: number;
  score: number;
  macroF1: number;
  /** The decision threshold that gives `score` in a multi-label task. */
  threshold: number;
}

/** `probabilities` are rows × classes. */
export function computeCrossEntropy(probabilities: Float64Array, { multi, classes, labels }: Targets): number {
  let loss = 0;
  labels.forEach((trueLabels, row) => {
    probabilities.subarray(row * classes, (row + 1) * classes).forEach((probability, label) => {
      const likelihood = trueLabels.includes(label) ? probability : multi ? 1 - probability : 1;
      loss -= Math.log(Math.max(likelihood, MIN_PROBABILITY)) / labels.length;
    });
  });
  return loss;
}

export function computeValidationMetrics(probabilities: Float64Array, targets: Targets): ValidationMetrics {
  const { multi, classes, labels } = targets;
  const loss = computeCrossEntropy(probabilities, targets);
  return THRESHOLDS.slice(0, multi ? undefined : 1)
    .map((threshold) => {
      const answers = selectClasses(probabilities, classes, { multi, threshold });
      return {
        loss,
        threshold,
        score: computeSelectionScore(labels, answers),
        macroF1: computePointMetrics(labels, answers).macroF1,
      };
    })
    .reduce((best, next) => (next.score > best.score ? next : best));
}
