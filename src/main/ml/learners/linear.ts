import { z } from 'zod';
import type { SparseMatrix } from '../sparse.ts';
import type { LearnerShape } from './learner.ts';
import { float32ArraySchema } from './stored.ts';

export interface LinearState {
  /** Columns × classes. */
  weights: Float32Array;
  biases: Float32Array;
}

/** Builds the state from `byClass`: each class's weights, followed by its bias. */
export function createLinearState(byClass: Float64Array[], multi: boolean): LinearState {
  const classes = byClass.length;
  const columns = byClass[0].length - 1;
  const parameters = new Float32Array((columns + 1) * classes);
  for (let column = 0; column <= columns; column++) {
    // A softmax depends only on differences, so a term that raises all classes equally must contribute nothing.
    let meanWeight = 0;
    if (!multi) for (const weights of byClass) meanWeight += weights[column] / classes;
    for (let label = 0; label < classes; label++)
      parameters[column * classes + label] = byClass[label][column] - meanWeight;
  }
  return { weights: parameters.slice(0, -classes), biases: parameters.slice(-classes) };
}

/** The methods that all linear learners share. */
export const linearMethods = {
  getStateSchema({ columns, classes }: LearnerShape): z.ZodType<LinearState> {
    return z
      .object({ weights: float32ArraySchema, biases: float32ArraySchema })
      .refine(({ weights, biases }) => weights.length === columns * classes && biases.length === classes);
  },

  computeMargins({ weights, biases }: LinearState, { rows, starts, indices, values }: SparseMatrix): Float64Array {
    const classes = biases.length;
    const margins = new Float64Array(rows * classes);
    for (let row = 0; row < rows; row++) {
      for (let label = 0; label < classes; label++) {
        let margin = biases[label];
        for (let index = starts[row], end = starts[row + 1]; index < end; index++) {
          margin += values[index] * weights[indices[index] * classes + label];
        }
        margins[row * classes + label] = margin;
      }
    }
    return margins;
  },

  computeContributions(
    { weights, biases }: LinearState,
    { indices, values }: SparseMatrix,
    label: number,
  ): Float64Array {
    return new Float64Array(values).map((value, index) => value * weights[indices[index] * biases.length + label]);
  },
};
