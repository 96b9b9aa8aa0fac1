import { createSeededRandom } from '../../../shared/random.ts';
import {
  accumulateWeights,
  computeDotProduct,
  type SparseVector,
  multiplyWeights,
  rescaleVector,
  type WeightMatrix,
  createZeroWeights,
} from './weights.ts';

const POWER_ITERATIONS = 3;
const EIGENVECTOR_ITERATIONS = 50;
const ROWS_PER_YIELD = 1000;

/** The principal axes of a pool's documents, in descending order of variance. */
export interface Projection {
  axes: WeightMatrix;
  /** The coordinates of the mean document. */
  centre: Float32Array;
}

/**
 * Latent semantic analysis of centred rows by randomised subspace iteration (Halko, Martinsson and Tropp 2011). Axis k
 * has norm exp(-k / decay), which downweights the minor axes. `size` must be a multiple of 4.
 */
export function* fitProjection(
  rows: SparseVector[],
  columns: number,
  { size, decay }: { size: number; decay: number },
): Generator<void, Projection> {
  const random = createSeededRandom(1);
  const coordinates = new Float32Array(size);
  const rowBasis = Array.from(coordinates, () => Float32Array.from(rows, () => random() - 0.5));
  const axes = createZeroWeights(columns, size);

  function* computeAxes(basis: Float32Array[]): Generator<void> {
    axes.values.fill(0);
    for (let row = 0; row < rows.length; row++) {
      for (let axis = 0; axis < size; axis++) coordinates[axis] = basis[axis][row];
      accumulateWeights(rows[row], axes, coordinates);
      if (row % ROWS_PER_YIELD === 0) yield;
    }
  }

  function* projectRows(output: Float32Array[]): Generator<void> {
    for (let row = 0; row < rows.length; row++) {
      multiplyWeights(rows[row], axes, coordinates);
      for (let axis = 0; axis < size; axis++) output[axis][row] = coordinates[axis];
      if (row % ROWS_PER_YIELD === 0) yield;
    }
  }

  for (let step = 0; step <= POWER_ITERATIONS; step++) {
    if (step) yield* projectRows(rowBasis);
    rowBasis.forEach(subtractMean);
    orthonormalise(rowBasis);
    yield* computeAxes(rowBasis);
  }

  // The eigenvectors of the Gram matrix rotate the subspace's basis onto the singular vectors.
  const images = rowBasis.map(() => new Float32Array(rows.length));
  yield* projectRows(images);
  const gramMatrix = rowBasis.map((basis) => Float32Array.from(images, (image) => computeDotProduct(basis, image)));
  yield;
  const rotation = computeEigenvectors(gramMatrix);
  rotation.forEach((eigenvector, axis) => {
    const eigenvalue = computeDotProduct(eigenvector, multiplyMatrixVector(gramMatrix, eigenvector));
    rescaleVector(eigenvector, eigenvalue > 1e-4 ? Math.exp(-axis / decay) / Math.sqrt(eigenvalue) : 0);
  });
  for (let column = 0; column < columns; column++) {
    coordinates.set(axes.values.subarray(column * size, (column + 1) * size));
    for (let axis = 0; axis < size; axis++)
      axes.values[column * size + axis] = computeDotProduct(rotation[axis], coordinates);
    if (column % (10 * ROWS_PER_YIELD) === 0) yield;
  }
  return { axes, centre: multiplyMatrixVector(rotation, Float32Array.from(images, subtractMean)) };
}

function multiplyMatrixVector(matrix: Float32Array[], vector: Float32Array): Float32Array {
  return Float32Array.from(matrix, (row) => computeDotProduct(row, vector));
}

function subtractMean(vector: Float32Array): number {
  const mean = vector.reduce((sum, value) => sum + value, 0) / (vector.length || 1);
  for (let component = 0; component < vector.length; component++) vector[component] -= mean;
  return mean;
}

/** Gram-Schmidt, in place. A vector that depends on the earlier ones becomes zero. */
function orthonormalise(vectors: Float32Array[]): void {
  vectors.forEach((vector, index) => {
    rescaleVector(vector, 1);
    for (const previous of vectors.slice(0, index)) {
      const overlap = computeDotProduct(vector, previous);
      for (let component = 0; component < vector.length; component++)
        vector[component] -= overlap * previous[component];
    }
    rescaleVector(vector, computeDotProduct(vector, vector) > 1e-6 ? 1 : 0);
  });
}

/** Computes the eigenvectors of a small symmetric `matrix` by orthogonal iteration. */
function computeEigenvectors(matrix: Float32Array[]): Float32Array[] {
  let vectors = matrix;
  for (let step = 0; step < EIGENVECTOR_ITERATIONS; step++) {
    vectors = vectors.map((vector) => (step ? multiplyMatrixVector(matrix, vector) : vector.slice()));
    orthonormalise(vectors);
  }
  return vectors;
}
