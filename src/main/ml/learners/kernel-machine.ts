import { z } from 'zod';
import { type DualModel, solveDual } from '../solvers/dual-descent.ts';
import { type SparseMatrix, SparseMatrixBuilder } from '../sparse.ts';
import type { BinaryProblem, LearnerShape } from './learner.ts';
import { float32ArraySchema, sparseMatrixSchema } from './stored.ts';
import { transposeMatrix } from './transpose.ts';

export const degreeSchema = z.int().min(1).max(8);

const kernelSchema = z.object({
  kernel: z.enum(['polynomial', 'rbf', 'sigmoid']),
  gamma: z.number(),
  degree: degreeSchema,
  coef0: z.number(),
});

type Kernel = z.infer<typeof kernelSchema>;

export interface KernelMachine extends Kernel {
  /** For each column, its values in the support vectors. */
  supports: SparseMatrix;
  /** The squared L2 norm of each support vector. */
  squaredNorms: Float32Array;
  /** Classes × support vectors. */
  coefficients: Float32Array;
  biases: Float32Array;
}

type KernelBasis = Omit<KernelMachine, 'coefficients' | 'biases'>;

const TOLERANCE = 0.05;
const MAX_PASSES = 100;

function computeSquaredNorm({ starts, values }: SparseMatrix, row: number): number {
  let sumOfSquares = 0;
  for (let index = starts[row]; index < starts[row + 1]; index++) sumOfSquares += values[index] * values[index];
  return sumOfSquares;
}

function buildBasis(x: SparseMatrix, kernel: Kernel): KernelBasis {
  const squaredNorms = new Float32Array(x.rows).map((_, row) => computeSquaredNorm(x, row));
  return { ...kernel, supports: transposeMatrix(x), squaredNorms };
}

/** The kernel between one row and every support vector. */
function computeKernelRow(basis: KernelBasis, x: SparseMatrix, row: number): Float32Array {
  const { kernel, gamma, degree, coef0, squaredNorms } = basis;
  const { starts, indices, values } = basis.supports;
  const products = new Float32Array(squaredNorms.length);
  for (let entry = x.starts[row]; entry < x.starts[row + 1]; entry++) {
    const value = x.values[entry];
    const column = x.indices[entry];
    for (let index = starts[column], end = starts[column + 1]; index < end; index++)
      products[indices[index]] += value * values[index];
  }
  const sumOfSquares = computeSquaredNorm(x, row);
  for (let index = 0; index < products.length; index++) {
    const inner = gamma * products[index] + coef0;
    if (kernel === 'rbf')
      products[index] = Math.exp(gamma * (2 * products[index] - sumOfSquares - squaredNorms[index]));
    else if (kernel === 'sigmoid') products[index] = 1 - 2 / (Math.exp(2 * inner) + 1);
    else {
      let power = inner;
      for (let exponent = 1; exponent < degree; exponent++) power *= inner;
      products[index] = power;
    }
  }
  return products;
}

/** The derivative of the kernel with respect to the dot product, from the kernel value `similarity`. */
function computeKernelDerivative({ kernel, gamma, degree }: Kernel, similarity: number): number {
  if (kernel === 'rbf') return 2 * gamma * similarity;
  if (kernel === 'sigmoid') return gamma * (1 - similarity * similarity);
  return gamma * degree * Math.abs(similarity) ** (1 - 1 / degree);
}

/** Fits one problem with hinge loss, and returns its signed duals. Adding 1 to the kernel provides the bias. */
function fitDuals(
  getKernelRow: (row: number) => Float32Array,
  { signs, costs }: BinaryProblem,
  seed: number,
): Float32Array {
  const kernelSums = new Float64Array(signs.length);
  let bias = 0;
  const model: DualModel = {
    width: 1,
    computeMargins(row, margins): void {
      margins[0] = kernelSums[row] + bias;
    },
    getSquaredNorm: (row) => getKernelRow(row)[row] + 1,
    addRow(row, steps): void {
      const kernelRow = getKernelRow(row);
      const step = steps[0];
      bias += step;
      for (let other = 0; other < kernelSums.length; other++) kernelSums[other] += step * kernelRow[other];
    },
  };
  return solveDual(
    model,
    { outputCount: 1, targets: Float32Array.from(signs), costs },
    { loss: 'hinge', maxPasses: MAX_PASSES, tolerance: TOLERANCE, minGradient: TOLERANCE, recheck: true, seed },
  );
}

/** Fits each one-vs-rest problem. They share a cache of kernel rows, which takes up to 4 × rows² bytes. */
export function fitKernelMachine(
  x: SparseMatrix,
  problems: BinaryProblem[],
  kernel: Kernel,
  seed: number,
): KernelMachine {
  const basis = buildBasis(x, kernel);
  const kernelRows = new Array<Float32Array | undefined>(x.rows);
  const getKernelRow = (row: number): Float32Array => (kernelRows[row] ??= computeKernelRow(basis, x, row));
  const byClass = problems.map((problem) => fitDuals(getKernelRow, problem, seed));

  const supportRows = [...kernelRows.keys()].filter((row) => byClass.some((coefficients) => coefficients[row] !== 0));
  const supports = new SparseMatrixBuilder();
  for (const row of supportRows) {
    for (let index = x.starts[row]; index < x.starts[row + 1]; index++)
      supports.push(x.indices[index], x.values[index]);
    supports.endRow();
  }
  return {
    ...buildBasis(supports.build(x.columns), kernel),
    coefficients: Float32Array.from(byClass.flatMap((coefficients) => supportRows.map((row) => coefficients[row]))),
    biases: Float32Array.from(byClass, (coefficients) => coefficients.reduce((sum, value) => sum + value, 0)),
  };
}

export const kernelMachine = {
  getStateSchema({ columns, classes }: LearnerShape): z.ZodType<KernelMachine> {
    return kernelSchema
      .extend({
        supports: sparseMatrixSchema,
        squaredNorms: float32ArraySchema,
        coefficients: float32ArraySchema,
        biases: float32ArraySchema,
      })
      .refine(
        ({ supports, squaredNorms, coefficients, biases }) =>
          supports.rows === columns &&
          squaredNorms.length === supports.columns &&
          coefficients.length === classes * supports.columns &&
          biases.length === classes,
      );
  },

  computeMargins(machine: KernelMachine, x: SparseMatrix): Float64Array {
    const { coefficients, biases } = machine;
    const margins = new Float64Array(x.rows * biases.length);
    for (let row = 0; row < x.rows; row++) {
      const kernel = computeKernelRow(machine, x, row);
      for (let label = 0; label < biases.length; label++) {
        let margin = biases[label];
        for (let index = 0; index < kernel.length; index++)
          margin += kernel[index] * coefficients[label * kernel.length + index];
        margins[row * biases.length + label] = margin;
      }
    }
    return margins;
  },

  /** Gradient × input: each entry of `x` times the margin's derivative with respect to it. */
  computeContributions(machine: KernelMachine, x: SparseMatrix, label: number): Float64Array {
    const { starts, indices, values } = machine.supports;
    const contributions = new Float64Array(x.values.length);
    for (let row = 0; row < x.rows; row++) {
      const slopes = computeKernelRow(machine, x, row).map(
        (similarity, index, { length }) =>
          computeKernelDerivative(machine, similarity) * machine.coefficients[label * length + index],
      );
      for (let entry = x.starts[row]; entry < x.starts[row + 1]; entry++) {
        const column = x.indices[entry];
        for (let index = starts[column]; index < starts[column + 1]; index++)
          contributions[entry] += slopes[indices[index]] * values[index];
        contributions[entry] *= x.values[entry];
      }
    }
    return contributions;
  },
};
