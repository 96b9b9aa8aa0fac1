import type { SparseMatrix } from '../sparse.ts';

/** One sparse row. */
export interface SparseVector {
  indices: Int32Array;
  values: Float32Array;
}

export function splitSparseRows({ rows, starts, indices, values }: SparseMatrix): SparseVector[] {
  return Array.from({ length: rows }, (_, row) => ({
    indices: indices.subarray(starts[row], starts[row + 1]),
    values: values.subarray(starts[row], starts[row + 1]),
  }));
}

/** A dense columns × outputs matrix. Its rows are padded to `width`, so that four outputs are summed at a time. */
export interface WeightMatrix {
  width: number;
  values: Float32Array;
}

export function createZeroWeights(columns: number, outputs: number): WeightMatrix {
  const width = Math.ceil(outputs / 4) * 4;
  return { width, values: new Float32Array(columns * width) };
}

export function copyWeights({ width, values }: WeightMatrix): WeightMatrix {
  return { width, values: values.slice() };
}

/** Writes features × weights into `sums`, which need not be padded. */
export function multiplyWeights(
  { indices, values }: SparseVector,
  weights: WeightMatrix,
  sums: Float32Array,
): Float32Array {
  const { width, values: cells } = weights;
  for (let output = 0; output < width; output += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let index = 0; index < indices.length; index++) {
      const cell = (Math.imul(indices[index], width) + output) | 0;
      const value = values[index];
      a += value * cells[cell];
      b += value * cells[(cell + 1) | 0];
      c += value * cells[(cell + 2) | 0];
      d += value * cells[(cell + 3) | 0];
    }
    sums[output] = a;
    if (output + 1 < sums.length) sums[output + 1] = b;
    if (output + 2 < sums.length) sums[output + 2] = c;
    if (output + 3 < sums.length) sums[output + 3] = d;
  }
  return sums;
}

/** Adds `steps[output]` times the vector to the weights of each output. */
export function accumulateWeights({ indices, values }: SparseVector, weights: WeightMatrix, steps: Float32Array): void {
  const { width, values: cells } = weights;
  for (let output = 0; output < width; output += 4) {
    const a = steps[output];
    const b = steps[output + 1];
    const c = steps[output + 2];
    const d = steps[output + 3];
    if (a === 0 && b === 0 && c === 0 && d === 0) continue;
    for (let index = 0; index < indices.length; index++) {
      const cell = (Math.imul(indices[index], width) + output) | 0;
      const value = values[index];
      cells[cell] += value * a;
      cells[(cell + 1) | 0] += value * b;
      cells[(cell + 2) | 0] += value * c;
      cells[(cell + 3) | 0] += value * d;
    }
  }
}

export function computeDotProduct(first: Float32Array, second: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index] * second[index];
  return sum;
}

/** Scales `vector` in place to the L2 norm `length`, and returns the factor. A zero vector stays zero. */
export function rescaleVector(vector: Float32Array, length: number): number {
  const norm = Math.sqrt(computeDotProduct(vector, vector));
  const factor = norm > 1e-6 ? length / norm : 0;
  for (let index = 0; index < vector.length; index++) vector[index] *= factor;
  return factor;
}
