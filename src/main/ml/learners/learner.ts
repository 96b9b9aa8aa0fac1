import type { z } from 'zod';
import type { Hyperparameters } from '../../../shared/models.ts';
import type { SparseMatrix } from '../sparse.ts';

/** The gold labels of a matrix's rows, as class indices. */
export interface Targets {
  /** Whether a row may have any number of classes, rather than exactly one. */
  multi: boolean;
  classes: number;
  labels: readonly (readonly number[])[];
}

export interface LearnerShape {
  columns: number;
  classes: number;
}

/** A learning algorithm over rows of term weights. `State` is the fitted model, as plain data. */
export interface Learner<Options extends Hyperparameters = Hyperparameters, State = unknown> {
  title: string;
  /** Validates the parameters and applies defaults. */
  parameters: z.ZodType<Options>;
  /** The default search grid. Ties go to the earlier point, so simpler models come first. */
  getGrid(rows: number): Hyperparameters[];
  /** Returns an error message if `rows` exceeds the learner's limit. */
  getRowLimitError?(rows: number, options: Options): string | undefined;
  /** Returns the names of the parameters that have no effect under `options`. */
  getUnusedParameters?(options: Options): string[];
  /** Returns cheaper parameters of similar accuracy, for cross-validation. */
  getValidationParameters?(options: Options): Options;
  /** Returns the codec of the serialised state. A state that it accepts is safe to run on rows of `shape`. */
  getStateSchema(shape: LearnerShape, options: Options): z.ZodType<State>;
  fit(x: SparseMatrix, targets: Targets, options: Options, seed: number): State;
  /** Returns rows × classes scores, roughly linear in log-odds. Calibration converts them to probabilities. */
  computeMargins(state: State, x: SparseMatrix): Float64Array;
  /** Returns the contribution of each entry of `x` to its row's margin for `label`. */
  computeContributions(state: State, x: SparseMatrix, label: number): Float64Array;
}

export function countClassSizes({ labels, classes }: Targets): Float64Array {
  const sizes = new Float64Array(classes);
  for (const rowLabels of labels) for (const label of rowLabels) sizes[label]++;
  return sizes;
}

/** A one-vs-rest problem. */
export interface BinaryProblem {
  /** +1 for the rows that have the class, and -1 for the others. */
  signs: Int8Array;
  /** The weight of each row's loss. */
  costs: Float32Array;
}

/** With `balanced`, all classes have equal total cost; in a multi-label task, a class's positives and negatives do. */
export function buildBinaryProblems(
  targets: Targets,
  { c, balanced }: { c: number; balanced: boolean },
): BinaryProblem[] {
  const { labels, classes, multi } = targets;
  const sizes = countClassSizes(targets);
  return Array.from(sizes, (size, label) => {
    const signs = new Int8Array(labels.length).map((_, row) => (labels[row].includes(label) ? 1 : -1));
    const getCostDivisor = (row: number): number =>
      multi ? 2 * (signs[row] > 0 ? size : labels.length - size) : classes * sizes[labels[row][0]];
    const costs = new Float32Array(labels.length).map((_, row) =>
      balanced ? (c * labels.length) / getCostDivisor(row) : c,
    );
    return { signs, costs };
  });
}
