// A convolution over embedded words, fused with max-over-time pooling. Each distinct word is multiplied by the filters
// once, and only the argmax window has a gradient.
import { add, greater, matmul, multiply, subtract, toFloat } from './arithmetic.ts';
import { attachBackward, type Value } from './graph.ts';
import { expandLike, gather, buildPositions, reduce, reshape, slice, toInteger, transpose } from './shapes.ts';

const END = 2 ** 31 - 1;

export interface EmbeddedText {
  /** [words, width]. Row 0 is all zeros. */
  table: Value;
  /** [tokens, batch]: each token's row, and 0 for padding. They are floats, because WebGPU cannot slice integers. */
  rows: Value;
}

export interface PooledFeatures {
  /** [batch, filters] */
  peaks: Value;
  /** [batch, filters, tokens]: 1 where a token is in the filter's argmax window. */
  windows: Value;
}

/** `ids` are [batch, tokens], and `mask` is [batch, tokens, 1]. */
export function embedText(embeddings: Value, ids: Value, mask: Value): EmbeddedText {
  const { graph } = embeddings;
  const [words, width] = embeddings.shape;
  const table = graph.node('Pad', [embeddings, graph.integers([1, 0, 0, 0])], [`${words}+1`, width]);
  const bounds = [graph.integers([1]), graph.integers([END])];
  const rows = multiply(subtract(toFloat(ids), -1), reshape(mask, ids.shape));
  return {
    table: attachBackward(table, [embeddings, (dy) => graph.node('Slice', [dy, ...bounds], embeddings.shape)]),
    rows: transpose(rows, [1, 0]),
  };
}

/** For each window start, the row at `offset` from it. There are tokens + 1 window starts. */
function shiftRows(rows: Value, offset: number): Value {
  const { graph } = rows;
  const [tokens, batch] = rows.shape;
  const padded = graph.node('Pad', [rows, graph.integers([0, 0, offset + 1, 0])], [`${tokens}+${offset + 1}`, batch]);
  return graph.node('Slice', [padded, graph.integers([offset]), graph.integers([END])], [`${tokens}+1`, batch]);
}

/** [batch, filters]: the element of `values`, [tokens + 1, batch], at each of the `starts`, [1, batch, filters]. */
function pickAtStarts(values: Value, starts: Value): Value {
  const { graph, shape } = values;
  const byDocument = graph.node('Unsqueeze', [transpose(values, [1, 0]), graph.integers([0])], [1, shape[1], shape[0]]);
  const picked = graph.node('GatherElements', [byDocument, starts], starts.shape, { axis: 2 });
  return reshape(picked, starts.shape.slice(1));
}

/** [batch, filters, tokens], from the start of each filter's window. */
function buildWindowMask(starts: Value, span: number, rows: Value): Value {
  const positions = toFloat(buildPositions(transpose(rows, [1, 0])));
  const startRows = shiftRows(rows, 0);
  const startPositions = rows.graph.node('Pad', [add(positions, 1), rows.graph.integers([1, 0])], [startRows.shape[0]]);
  const column = reshape(startPositions, [startRows.shape[0], 1]);
  const firstTokens = pickAtStarts(expandLike(column, startRows), starts);
  const windowOffsets = subtract(positions, reshape(firstTokens, [...firstTokens.shape, 1]));
  return subtract(greater(windowOffsets, -0.5), greater(windowOffsets, span - 0.5));
}

/**
 * `weight` is [span × filters, width]. A window starts at each token, and one more after the last. That one holds only
 * zeros, as do those in a batch's padding, so padding changes nothing.
 */
export function pooledConvolution({ table, rows }: EmbeddedText, weight: Value, span: number): PooledFeatures {
  const { graph } = table;
  const [taps, batch] = [Number(weight.shape[0]), rows.shape[1]];
  const filters = taps / span;
  const shiftedRows = Array.from({ length: span }, (_, offset) => shiftRows(rows, offset));
  const products = shiftedRows.map((words, offset) =>
    gather(
      matmul(table, slice(weight, 0, offset * filters, (offset + 1) * filters), { transposeB: true }),
      toInteger(words),
    ),
  );
  const sums = graph.node('Sum', products, products[0].shape);
  const argmax = graph.node('ArgMax', [sums], [1, batch, filters], { axis: 0 }, 'int64');
  // Training needs the argmax anyway, and a gather is faster than a second reduction.
  const maxima = graph.training
    ? graph.node('GatherElements', [sums, argmax], argmax.shape)
    : reduce('ReduceMax', sums, [0]);
  const peaks = reshape(maxima, [batch, filters]);

  const stackColumns = (parts: Value[]): Value => graph.node('Concat', parts, [batch, taps], { axis: 1 });
  const argmaxRows = toInteger(stackColumns(shiftedRows.map((words) => pickAtStarts(words, argmax))));
  let productGradients: Value | undefined;
  /** [words, taps]: the gradient of each word's product with each position of each filter. */
  const getProductGradients = (dy: Value): Value => {
    const words = graph.node('Shape', [table], [1], { end: 1 }, 'int64');
    const size = graph.node('Concat', [words, graph.integers([taps])], [2], { axis: 0 });
    const zeros = graph.node('ConstantOfShape', [size], [table.shape[0], taps], {}, 'float32');
    const updates = stackColumns(shiftedRows.map(() => dy));
    return (productGradients ??= graph.node('ScatterElements', [zeros, argmaxRows, updates], zeros.shape, {
      reduction: 'add',
    }));
  };
  return {
    peaks: attachBackward(
      peaks,
      [table, (dy) => matmul(getProductGradients(dy), weight)],
      [weight, (dy) => matmul(getProductGradients(dy), table, { transposeA: true })],
    ),
    windows: buildWindowMask(argmax, span, rows),
  };
}
