import { z } from 'zod';
import { countClassSizes, type Learner } from './learner.ts';
import { type LinearState, linearMethods, createLinearState } from './linear.ts';

const parameters = z.strictObject({ alpha: z.number().positive().default(0.1) });

/** Returns the smoothed log-probability of each column, followed by the logarithm of `prior`. */
function computeLogProbabilities(totals: Float64Array, alpha: number, prior: number): Float64Array {
  const smoothedTotal = totals.reduce((sum, total) => sum + total + alpha, 0);
  const logProbabilities = new Float64Array(totals.length + 1).fill(Math.log(prior));
  logProbabilities.set(totals.map((total) => Math.log((total + alpha) / smoothedTotal)));
  return logProbabilities;
}

export const naiveBayes: Learner<z.infer<typeof parameters>, LinearState> = {
  ...linearMethods,
  title: 'Naive Bayes',
  parameters,
  getGrid: () => [1, 0.3, 0.1, 0.03, 0.01].map((alpha) => ({ alpha })),

  fit({ rows, columns, starts, indices, values }, targets, { alpha }) {
    const totals = Array.from({ length: targets.classes }, () => new Float64Array(columns));
    const overall = new Float64Array(columns);
    const addRow = (row: number, sums: Float64Array): void => {
      for (let index = starts[row], end = starts[row + 1]; index < end; index++) sums[indices[index]] += values[index];
    };
    for (let row = 0; row < rows; row++) {
      for (const label of targets.labels[row]) addRow(row, totals[label]);
      if (targets.multi) addRow(row, overall);
    }

    const sizes = countClassSizes(targets);
    const byClass = totals.map((classTotals, label) => {
      const inClass = computeLogProbabilities(classTotals, alpha, sizes[label] + 1);
      if (!targets.multi) return inClass;
      const otherTotals = overall.map((total, column) => total - classTotals[column]);
      const outOfClass = computeLogProbabilities(otherTotals, alpha, rows - sizes[label] + 1);
      return inClass.map((logProbability, column) => logProbability - outOfClass[column]);
    });
    return createLinearState(byClass, targets.multi);
  },
};
