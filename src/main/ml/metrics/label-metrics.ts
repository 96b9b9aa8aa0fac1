import type { LabelMetric } from '../../../shared/evaluation.ts';
import type { CaseCell } from './cases.ts';

/** NaN means undefined. An `Evaluation` never contains NaN. */
export type LabelValues = Record<LabelMetric, number>;

export interface LabelMetricValues extends LabelValues {
  support: number;
  suggested: number;
  found: number;
}

/** Clips `probability` as scikit-learn does, so that the loss is finite at 0. */
export const computeLogLoss = (probability: number): number => -Math.log(Math.max(probability, Number.EPSILON));

/**
 * Creates a one-vs-rest scorer from `cells`, sorted by descending score. The scorer counts each document
 * `weights[document]` times, out of `total`, so a bootstrap sample costs one pass and no sort.
 */
export function createLabelScorer(cells: CaseCell[]): (weights: Int32Array, total: number) => LabelMetricValues {
  const documents = Int32Array.from(cells, (cell) => cell.document);
  const gold = Uint8Array.from(cells, (cell) => Number(cell.gold));
  const isSuggested = Uint8Array.from(cells, (cell) => Number(cell.suggested));
  const squares = Float64Array.from(cells, (cell) => (Number(cell.gold) - cell.score) ** 2);
  const losses = Float64Array.from(cells, (cell) => computeLogLoss(cell.gold ? cell.score : 1 - cell.score));
  const endsTie = Uint8Array.from(cells, (cell, index) => Number(cell.score > (cells[index + 1]?.score ?? 0)));

  return (weights, total) => {
    let found = 0;
    let suggested = 0;
    let brier = 0;
    let loss = 0;
    let support = 0;
    let seen = 0;
    let supportAbove = 0;
    let seenAbove = 0;
    let misranked = 0;
    let precisionSum = 0;
    for (let index = 0; index < documents.length; index++) {
      const weight = weights[documents[index]];
      seen += weight;
      support += weight * gold[index];
      suggested += weight * isSuggested[index];
      found += weight * (gold[index] & isSuggested[index]);
      brier += weight * squares[index];
      loss += weight * losses[index];
      if (!endsTie[index]) continue;
      if (support > supportAbove) {
        misranked += ((support - supportAbove) * (seen - support + seenAbove - supportAbove)) / 2;
        precisionSum += ((support - supportAbove) * support) / seen;
      }
      supportAbove = support;
      seenAbove = seen;
    }
    // The last tie, at a score of 0, includes the cells that the table omits.
    const negatives = total - support;
    misranked += ((support - supportAbove) * (negatives + seenAbove - supportAbove)) / 2;
    precisionSum += ((support - supportAbove) * support) / total;

    const trueNegatives = negatives - (suggested - found);
    return {
      support,
      suggested,
      found,
      precision: found / suggested,
      recall: found / support,
      specificity: trueNegatives / negatives,
      f1: (2 * found) / (support + suggested),
      f2: (5 * found) / (4 * support + suggested),
      accuracy: (found + trueNegatives) / total,
      mcc: (found * total - support * suggested) / Math.sqrt(support * negatives * suggested * (total - suggested)),
      auroc: 1 - misranked / (support * negatives),
      averagePrecision: precisionSum / support,
      brier: brier / total,
      crossEntropy: loss / total,
    };
  };
}
