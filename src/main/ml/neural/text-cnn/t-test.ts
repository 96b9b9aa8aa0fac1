import { computeTwoSidedP } from '../../metrics/significance.ts';
import type { SparseMatrix } from '../../sparse.ts';

/** One class against the rest, for each column. */
export interface Contrast {
  /** The mean in the class. */
  means: Float64Array;
  /** Welch's t, where p < 0.05 on two sides, and otherwise 0. It is positive where the class has more of the term. */
  significant: Float64Array;
}

function computeMoments({ columns, starts, indices, values }: SparseMatrix, rows: Iterable<number>): Float64Array[] {
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (const row of rows) {
    for (let index = starts[row]; index < starts[row + 1]; index++) {
      sums[indices[index]] += values[index];
      squares[indices[index]] += values[index] ** 2;
    }
  }
  return [sums, squares];
}

/** The variances are not pooled: that would make every word of a rare class significant, even one seen once. */
export function computeTTests(x: SparseMatrix, answers: number[][], labels: number): Contrast[] {
  const [allSums, allSquares] = computeMoments(x, answers.keys());
  return Array.from({ length: labels }, (_, label) => {
    const rows = [...answers.keys()].filter((row) => answers[row].includes(label));
    const [classCount, restCount] = [rows.length, x.rows - rows.length];
    const [sums, squares] = computeMoments(x, rows);
    const computeMeanVariance = (sum: number, square: number, count: number): number =>
      Math.max(square - sum ** 2 / count, Number.EPSILON) / (count * (count - 1));
    const significant = sums.map((sum, column) => {
      if (classCount < 2 || restCount < 2) return 0;
      const rest = allSums[column] - sum;
      const classVariance = computeMeanVariance(sum, squares[column], classCount);
      const restVariance = computeMeanVariance(rest, allSquares[column] - squares[column], restCount);
      const t = (sum / classCount - rest / restCount) / Math.sqrt(classVariance + restVariance);
      const degreesOfFreedom =
        (classVariance + restVariance) ** 2 /
        (classVariance ** 2 / (classCount - 1) + restVariance ** 2 / (restCount - 1));
      return computeTwoSidedP(t, degreesOfFreedom) < 0.05 ? t : 0;
    });
    return { means: sums.map((sum) => sum / Math.max(classCount, 1)), significant };
  });
}
