import { z } from 'zod';
import { createSeededRandom } from '../../../shared/random.ts';
import type { SparseMatrix } from '../sparse.ts';
import type { Learner } from './learner.ts';
import { float32ArraySchema, int32ArraySchema, sparseMatrixSchema } from './stored.ts';
import { type Forest, fitForest } from './tree-growth.ts';

const parameters = z.strictObject({
  trees: z.int().min(1).max(2000).default(200),
  minLeaf: z.int().min(1).default(2),
});

/** Keeps the logarithm of a vote fraction finite. */
const PROBABILITY_FLOOR = 0.01;
const VALIDATION_TREES = 80;

/** Visits each row as a dense array. */
function forEachRow(x: SparseMatrix, visit: (dense: Float32Array, row: number) => void): void {
  const dense = new Float32Array(x.columns);
  for (let row = 0; row < x.rows; row++) {
    for (let index = x.starts[row]; index < x.starts[row + 1]; index++) dense[x.indices[index]] = x.values[index];
    visit(dense, row);
    for (let index = x.starts[row]; index < x.starts[row + 1]; index++) dense[x.indices[index]] = 0;
  }
}

function findLeaf({ columns, thresholds, links }: Forest, node: number, dense: Float32Array): number {
  while (columns[node] >= 0) node = dense[columns[node]] > thresholds[node] ? links[node] : links[node] + 1;
  return links[node];
}

function getClassFraction({ leaves }: Forest, leaf: number, label: number): number {
  for (let index = leaves.starts[leaf]; index < leaves.starts[leaf + 1]; index++) {
    if (leaves.indices[index] === label) return leaves.values[index];
  }
  return 0;
}

export const forest: Learner<z.infer<typeof parameters>, Forest> = {
  title: 'Random forest',
  parameters,
  getGrid: () => [4, 2, 1].map((minLeaf) => ({ minLeaf })),
  getValidationParameters: (options) => ({ ...options, trees: Math.min(options.trees, VALIDATION_TREES) }),
  fit: (x, targets, options, seed) => fitForest(x, targets, options, createSeededRandom(seed)),

  getStateSchema: (shape) =>
    z
      .object({
        roots: int32ArraySchema,
        columns: int32ArraySchema,
        thresholds: float32ArraySchema,
        links: int32ArraySchema,
        leaves: sparseMatrixSchema,
      })
      .refine(
        ({ roots, columns, thresholds, links, leaves }) =>
          leaves.columns === shape.classes &&
          leaves.values.every((fraction) => fraction >= 0 && fraction <= 1) &&
          thresholds.length === columns.length &&
          roots.length > 0 &&
          roots.every((root) => root >= 0 && root < columns.length) &&
          // Children follow their parent, so every traversal terminates.
          columns.every((column, node) =>
            column < 0
              ? links[node] >= 0 && links[node] < leaves.rows
              : column < shape.columns && links[node] > node && links[node] + 1 < columns.length,
          ),
      ),

  computeMargins(state, x) {
    const { starts, indices, values, columns: classes } = state.leaves;
    const votes = new Float64Array(x.rows * classes);
    forEachRow(x, (dense, row) => {
      for (const root of state.roots) {
        const leaf = findLeaf(state, root, dense);
        for (let index = starts[leaf]; index < starts[leaf + 1]; index++)
          votes[row * classes + indices[index]] += values[index];
      }
    });
    return votes.map((vote) => Math.log(vote / state.roots.length + PROBABILITY_FLOOR));
  },

  /** For each split that a term exceeds: the decrease in the fraction of `label` if the other branch were taken. */
  computeContributions(state, x, label) {
    const { roots, columns, thresholds, links } = state;
    const contributions = new Float64Array(x.values.length);
    forEachRow(x, (dense, row) => {
      const losses = new Map<number, number>();
      let votes = 0;
      for (let node of roots) {
        const fraction = getClassFraction(state, findLeaf(state, node, dense), label);
        votes += fraction;
        while (columns[node] >= 0) {
          const isAboveThreshold = dense[columns[node]] > thresholds[node];
          if (isAboveThreshold) {
            const fractionWithoutTerm = getClassFraction(state, findLeaf(state, links[node] + 1, dense), label);
            losses.set(columns[node], (losses.get(columns[node]) ?? 0) + fraction - fractionWithoutTerm);
          }
          node = isAboveThreshold ? links[node] : links[node] + 1;
        }
      }
      for (let index = x.starts[row]; index < x.starts[row + 1]; index++) {
        contributions[index] = (losses.get(x.indices[index]) ?? 0) / (votes + PROBABILITY_FLOOR * roots.length);
      }
    });
    return contributions;
  },
};
