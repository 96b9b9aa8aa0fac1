import type { Random } from '../../../shared/random.ts';
import { type SparseMatrix, SparseMatrixBuilder } from '../sparse.ts';
import type { Targets } from './learner.ts';
import { transposeMatrix } from './transpose.ts';

export interface Forest {
  /** Each tree's first node. */
  roots: Int32Array;
  /** By node: the column that it tests, or -1 for a leaf. */
  columns: Int32Array;
  thresholds: Float32Array;
  /** By node: the child for values above the threshold, with the other child right after it; or a row of `leaves`. */
  links: Int32Array;
  /** Leaves × classes: the fraction of the leaf's weight that has the class. */
  leaves: SparseMatrix;
}

/** A column is split at zero, or at a quantile of its non-zero values. */
const BIN_COUNT = 4;
/** A node becomes a leaf after this many consecutive column samples yield no split. */
const MAX_FAILED_DRAWS = 2;

/** A node that may still be split. */
interface OpenNode {
  node: number;
  /** The id, from 1, that its rows have in `rowPartitions`. The lower child of a split inherits it. */
  partition: number;
  /** The weight of each class, then of all its rows, then the number of rows. */
  totals: Int32Array;
  /** Bins × totals, for the column that is being read. */
  histogram: Int32Array;
  failures: number;
  /** The best split in the current column sample: its gain, column and bin, and the totals above it. */
  gain: number;
  column: number;
  bin: number;
  above: Int32Array;
}

/** Replaces each value by its bin. Returns columns × bins: the value that each bin's values exceed. */
function binValues({ rows: columns, starts, values }: SparseMatrix): Float32Array {
  const thresholds = new Float32Array(columns * BIN_COUNT);
  for (let column = 0; column < columns; column++) {
    const sorted = values.slice(starts[column], starts[column + 1]).sort();
    for (let bin = 1; bin < BIN_COUNT && sorted.length; bin++) {
      thresholds[column * BIN_COUNT + bin] = sorted[Math.floor((bin * (sorted.length - 1)) / BIN_COUNT)];
    }
    for (let index = starts[column]; index < starts[column + 1]; index++) {
      let bin = BIN_COUNT - 1;
      while (bin > 0 && values[index] <= thresholds[column * BIN_COUNT + bin]) bin--;
      values[index] = bin;
    }
  }
  return thresholds;
}

/**
 * Fits Gini trees on bootstrap samples. All open nodes of a tree share each random sample of √columns, so one pass over
 * a column evaluates it for all of them. Values are binned once, so no node has to sort.
 */
export function fitForest(
  x: SparseMatrix,
  { classes, labels }: Targets,
  { trees, minLeaf }: { trees: number; minLeaf: number },
  random: Random,
): Forest {
  const byColumn = transposeMatrix(x);
  const binThresholds = binValues(byColumn);
  const { starts, indices } = byColumn;
  const bins = new Uint8Array(byColumn.values);
  const usableColumns = Int32Array.from(Array(x.columns).keys()).filter(
    (index) => starts[index + 1] - starts[index] >= minLeaf,
  );

  const [WEIGHT, COUNT, width] = [classes, classes + 1, classes + 2];
  const labelStarts = new Int32Array(x.rows + 1);
  labels.forEach(({ length }, row) => (labelStarts[row + 1] = labelStarts[row] + length));
  const flatLabels = Int32Array.from(labels.flat());
  /** By row. Partition 0 holds the out-of-bag rows. */
  const weights = new Int32Array(x.rows);
  const rowPartitions = new Int32Array(x.rows);
  /** By partition. Later trees reuse these objects. */
  const openNodes: OpenNode[] = [];
  const isOpen = new Uint8Array(x.rows + 1);
  const hitCounts = new Int32Array(x.rows + 1);
  let lastPartition = 0;
  const touched = new Int32Array(x.rows);
  const above = new Int32Array(width);

  const roots: number[] = [];
  const columns: number[] = [];
  const thresholds: number[] = [];
  const links: number[] = [];
  const leaves = new SparseMatrixBuilder();
  let leafCount = 0;

  function addNode(): number {
    thresholds.push(0);
    links.push(0);
    return columns.push(-1) - 1;
  }

  function addOpenNode(): OpenNode {
    const partition = ++lastPartition;
    openNodes[partition] ??= {
      partition,
      totals: new Int32Array(width),
      histogram: new Int32Array(BIN_COUNT * width),
      above: new Int32Array(width),
      node: 0,
      failures: 0,
      gain: 0,
      column: 0,
      bin: 0,
    };
    openNodes[partition].node = addNode();
    openNodes[partition].failures = 0;
    isOpen[partition] = 1;
    return openNodes[partition];
  }

  function addRowToTotals(totals: Int32Array, offset: number, row: number): void {
    const weight = weights[row];
    for (let index = labelStarts[row], end = labelStarts[row + 1]; index < end; index++)
      totals[offset + flatLabels[index]] += weight;
    totals[offset + WEIGHT] += weight;
    totals[offset + COUNT]++;
  }

  function createBootstrapRoot(): OpenNode {
    lastPartition = 0;
    const root = addOpenNode();
    root.totals.fill(0);
    weights.fill(0);
    for (let draw = 0; draw < x.rows; draw++) weights[Math.floor(random() * x.rows)]++;
    for (let row = 0; row < x.rows; row++) {
      rowPartitions[row] = weights[row] ? root.partition : 0;
      if (weights[row]) addRowToTotals(root.totals, 0, row);
    }
    return root;
  }

  /** A split's gain is its decrease in Gini impurity: the increase in Σ class weight² / side weight. */
  function evaluateSplits(openNode: OpenNode, column: number): void {
    const { totals, histogram } = openNode;
    for (let index = 0; index < width; index++) above[index] = 0;
    for (let bin = BIN_COUNT - 1; bin >= 0; bin--) {
      if (!histogram[bin * width + COUNT]) continue;
      for (let index = 0; index < width; index++) above[index] += histogram[bin * width + index];
      if (above[COUNT] < minLeaf || totals[COUNT] - above[COUNT] < minLeaf) continue;
      let sumOfSquares = 0;
      for (let label = 0; label < classes; label++) {
        const surplus = above[label] * totals[WEIGHT] - totals[label] * above[WEIGHT];
        sumOfSquares += surplus * surplus;
      }
      const gain = sumOfSquares / (totals[WEIGHT] * above[WEIGHT] * (totals[WEIGHT] - above[WEIGHT]));
      if (gain <= openNode.gain) continue;
      openNode.gain = gain;
      openNode.column = column;
      openNode.bin = bin;
      for (let index = 0; index < width; index++) openNode.above[index] = above[index];
    }
  }

  function evaluateColumn(column: number): void {
    let count = 0;
    for (let index = starts[column], end = starts[column + 1]; index < end; index++) {
      const partition = rowPartitions[indices[index]];
      if (!isOpen[partition]) continue;
      if (!hitCounts[partition]++) touched[count++] = partition;
      addRowToTotals(openNodes[partition].histogram, bins[index] * width, indices[index]);
    }
    while (count--) {
      const openNode = openNodes[touched[count]];
      if (hitCounts[openNode.partition] >= minLeaf) evaluateSplits(openNode, column);
      hitCounts[openNode.partition] = 0;
      for (let index = 0; index < BIN_COUNT * width; index++) openNode.histogram[index] = 0;
    }
  }

  /** Applies the best split of `openNode`, which is reused as the lower child. Returns the upper child. */
  function splitNode(openNode: OpenNode): OpenNode {
    const { node, partition, column, bin } = openNode;
    const upperChild = addOpenNode();
    columns[node] = column;
    thresholds[node] = binThresholds[column * BIN_COUNT + bin];
    links[node] = upperChild.node;
    openNode.node = addNode();
    openNode.failures = 0;
    upperChild.totals.set(openNode.above);
    for (let index = 0; index < width; index++) openNode.totals[index] -= openNode.above[index];
    for (let index = starts[column], end = starts[column + 1]; index < end; index++) {
      if (rowPartitions[indices[index]] === partition && bins[index] >= bin)
        rowPartitions[indices[index]] = upperChild.partition;
    }
    return upperChild;
  }

  /** Returns true if the node can still be split. Otherwise converts it to a leaf. */
  function finishUnlessSplittable({ node, partition, totals, failures }: OpenNode): boolean {
    let isImpure = false;
    for (let label = 0; label < classes; label++) isImpure ||= totals[label] > 0 && totals[label] < totals[WEIGHT];
    if (isImpure && totals[COUNT] >= 2 * minLeaf && failures < MAX_FAILED_DRAWS) return true;
    for (let label = 0; label < classes; label++) if (totals[label]) leaves.push(label, totals[label] / totals[WEIGHT]);
    leaves.endRow();
    links[node] = leafCount++;
    isOpen[partition] = 0;
    return false;
  }

  while (roots.length < trees) {
    let frontier = [createBootstrapRoot()];
    roots.push(frontier[0].node);
    while ((frontier = frontier.filter(finishUnlessSplittable)).length) {
      for (const openNode of frontier) openNode.gain = 0;
      for (let drawn = 0; drawn * drawn < usableColumns.length; drawn++) {
        const index = drawn + Math.floor(random() * (usableColumns.length - drawn));
        const column = usableColumns[index];
        usableColumns[index] = usableColumns[drawn];
        usableColumns[drawn] = column;
        evaluateColumn(column);
      }
      for (const openNode of [...frontier]) {
        if (openNode.gain) frontier.push(splitNode(openNode));
        else openNode.failures++;
      }
    }
  }
  return {
    roots: Int32Array.from(roots),
    columns: Int32Array.from(columns),
    thresholds: Float32Array.from(thresholds),
    links: Int32Array.from(links),
    leaves: leaves.build(classes),
  };
}
