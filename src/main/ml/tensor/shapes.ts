// Operators that reshape, slice, gather and reduce.
import { attachBackward, type Value } from './graph.ts';
import { dataTypes, type Dim } from './onnx.ts';

const END = 2 ** 31 - 1;

export function normaliseAxis({ shape }: Value, axis: number): number {
  return axis < 0 ? shape.length + axis : axis;
}

export function reshape(x: Value, shape: Dim[]): Value {
  if (String(shape) === String(x.shape)) return x;
  return attachBackward(x.graph.node('Reshape', [x, x.graph.shapeTensor(shape)], shape), [
    x,
    (dy) => reshape(dy, x.shape),
  ]);
}

/** Folds all axes but the last into one. */
export function flatten(x: Value): Value {
  const leading = x.shape.slice(0, -1);
  const rows = leading.reduce((all, dim) => (Number(all) * Number(dim) || `${all}×${dim}`) as Dim);
  return reshape(x, [rows, x.shape.at(-1)!]);
}

export function transpose(x: Value, order: number[]): Value {
  const shape = order.map((axis) => x.shape[axis]);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return attachBackward(x.graph.node('Transpose', [x], shape, { perm: order }), [x, (dy) => transpose(dy, inverse)]);
}

/** Repeats `x` along its axes of size 1, to the shape of `like`. */
export function expandLike(x: Value, like: Value): Value {
  const shape = x.graph.node('Shape', [like], [like.shape.length], {}, 'int64');
  return attachBackward(x.graph.node('Expand', [x, shape], like.shape), [x, (dy) => sumTo(dy, x.shape)]);
}

/** The axes stay, with size 1. */
export function reduce(operator: string, x: Value, axes: number[]): Value {
  const reduced = axes.map((axis) => normaliseAxis(x, axis));
  const shape = x.shape.map((dim, axis) => (reduced.includes(axis) ? 1 : dim));
  return x.graph.node(operator, [x, x.graph.integers(reduced)], shape);
}

export function sum(x: Value, axes: number[] = x.shape.map((_, axis) => axis)): Value {
  return axes.length ? attachBackward(reduce('ReduceSum', x, axes), [x, (dy) => expandLike(dy, x)]) : x;
}

/** The cumulative sum along `axis`. It has no gradient. */
export function cumulativeSum(x: Value, axis: number): Value {
  return x.graph.node('CumSum', [x, x.graph.constant(`axis ${axis}`, 'int32', [], Int32Array.of(axis))], x.shape);
}

/** Undoes broadcasting: sums `x` over the axes that were broadcast from `shape`. */
export function sumTo(x: Value, shape: Dim[]): Value {
  const padded = [...Array<Dim>(x.shape.length - shape.length).fill(1), ...shape];
  const broadcastAxes = x.shape.flatMap((dim, axis) => (padded[axis] === 1 && dim !== 1 ? axis : []));
  return reshape(sum(x, broadcastAxes), shape);
}

export function concat(parts: Value[], axis: number): Value {
  const [first] = parts;
  const normalisedAxis = normaliseAxis(first, axis);
  const sizes = parts.map(({ shape }) => Number(shape[normalisedAxis]));
  const before = (index: number): number => sizes.slice(0, index).reduce((total, size) => total + size, 0);
  return attachBackward(
    first.graph.node('Concat', parts, first.shape.with(normalisedAxis, before(parts.length)), { axis: normalisedAxis }),
    ...parts.map((part, index): Value['sources'][number] => [
      part,
      (dy) => slice(dy, normalisedAxis, before(index), before(index + 1)),
    ]),
  );
}

/** Adds zeros along `axis`, or crops if `before` or `after` is negative. */
function pad(x: Value, axis: number, before: number, after: number, size: Dim): Value {
  const pads = [before, after].flatMap((count) => x.shape.map((_, index) => (index === axis ? count : 0)));
  return x.graph.node('Pad', [x, x.graph.integers(pads)], x.shape.with(axis, size));
}

/** From `start` up to `end`, along an axis of known size. */
export function slice(x: Value, axis: number, start: number, end: number): Value {
  const normalisedAxis = normaliseAxis(x, axis);
  const size = Number(x.shape[normalisedAxis]);
  const bounds = [start, end, normalisedAxis].map((bound) => x.graph.integers([bound]));
  return attachBackward(x.graph.node('Slice', [x, ...bounds], x.shape.with(normalisedAxis, end - start)), [
    x,
    (dy) => pad(dy, normalisedAxis, start, size - end, size),
  ]);
}

/**
 * Sums `contributions` over each window. They are [batch, tokens, span × filters], with one entry for each token and
 * window position. A window starts `(span - 1) >> 1` tokens before its own token.
 */
export function sumWindows(contributions: Value, span: number): Value {
  const { graph } = contributions;
  const filters = Number(contributions.shape[2]) / span;
  const shape = contributions.shape.with(2, filters);
  const offsets = Array.from({ length: span }, (_, index) => index - ((span - 1) >> 1));
  const sliceRange = (x: Value, starts: number[], ends: number[]): Value =>
    graph.node('Slice', [x, ...[starts, ends, [1, 2]].map((bounds) => graph.integers(bounds))], shape);
  const radius = span >> 1;
  const sliceShifted = (padded: Value, shift: number, channelOffset: number): Value =>
    sliceRange(padded, [radius + shift, channelOffset], [shift - radius || END, channelOffset + filters]);
  const padTokens = (x: Value): Value => pad(x, 1, radius, radius, `${shape[1]}+${2 * radius}`);

  const padded = padTokens(contributions);
  const parts = offsets.map((shift, index) => sliceShifted(padded, shift, index * filters));
  return attachBackward(
    parts.reduce((total, part) => graph.node('Add', [total, part], shape)),
    [
      contributions,
      (dy) => {
        const padded = padTokens(dy);
        return concat(
          offsets.map((shift) => sliceShifted(padded, -shift, 0)),
          2,
        );
      },
    ],
  );
}

/** To int32, because WebGPU has few kernels for int64. */
export function toInteger(x: Value): Value {
  return x.graph.node('Cast', [x], x.shape, { to: dataTypes.int32 }, 'int32');
}

/** 0, 1, 2… along the last axis of `x`. */
export function buildPositions(x: Value): Value {
  const { graph } = x;
  const shape = x.shape.slice(-1);
  const createInteger = (value: number): Value => graph.constant(`int32 ${value}`, 'int32', [], Int32Array.of(value));
  const count = toInteger(reshape(graph.shapeTensor(shape), []));
  return graph.node('Range', [createInteger(0), count, createInteger(1)], shape);
}

/** Returns the rows of `table` at the integer `ids`, which may have any shape. */
export function gather(table: Value, ids: Value): Value {
  const { graph } = table;
  return attachBackward(graph.node('Gather', [table, ids], [...ids.shape, table.shape[1]]), [
    table,
    (dy) => {
      const rows = flatten(dy);
      const indices = expandLike(reshape(ids, [rows.shape[0], 1]), rows);
      const zeros = expandLike(graph.scalar(0), table);
      return graph.node('ScatterElements', [zeros, indices, rows], table.shape, { reduction: 'add' });
    },
  ]);
}
