import { splitSparseRows, createZeroWeights } from '../features/weights.ts';
import { createLinearModel, solveDual } from '../solvers/dual-descent.ts';
import type { SparseMatrix } from '../sparse.ts';
import type { BinaryProblem } from './learner.ts';

/** The number of problems solved in the same passes. Loading a row costs more than the arithmetic on it. */
const BATCH_SIZE = 4;

/** Fits a linear SVM to each problem. Returns, for each, a weight for each column and then the bias. */
export function fitLinearSvms(
  x: SparseMatrix,
  problems: BinaryProblem[],
  loss: 'squared-hinge' | 'hinge',
  seed: number,
): Float64Array[] {
  const rows = splitSparseRows(x);
  // The solver halves squared errors, and `c` weighs them in full.
  const costScale = loss === 'squared-hinge' ? 2 : 1;
  const solutions: Float64Array[] = [];
  while (solutions.length < problems.length) {
    const batch = problems.slice(solutions.length, solutions.length + BATCH_SIZE);
    const outputCount = batch.length;
    const targets = new Float32Array(x.rows * outputCount);
    const costs = new Float32Array(x.rows * outputCount);
    batch.forEach((problem, output) => {
      for (let row = 0; row < x.rows; row++) {
        targets[row * outputCount + output] = problem.signs[row];
        costs[row * outputCount + output] = costScale * problem.costs[row];
      }
    });
    const weights = createZeroWeights(x.columns, outputCount);
    const biases = new Float64Array(outputCount);
    solveDual(
      createLinearModel(rows, weights, biases),
      { outputCount, targets, costs },
      { loss, maxPasses: 200, tolerance: 0.1, recheck: true, seed },
    );
    for (const [output, bias] of biases.entries()) {
      solutions.push(
        new Float64Array(x.columns + 1).map((_, column) =>
          column < x.columns ? weights.values[column * weights.width + output] : bias,
        ),
      );
    }
  }
  return solutions;
}
