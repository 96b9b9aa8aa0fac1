import type { Device } from './devices.ts';
import type { Graph, Value } from './graph.ts';
import type { Feed } from './feeds.ts';

const MIN_STEP = 16;
const LENGTHS_PER_DOUBLING = 4;

/** Includes padding. It saturates a large GPU, and its attention scores still fit in a small one. */
export const GPU_BATCH_TOKENS = 8192;

/**
 * Rounds up to 16, 32, … 128, 160, 192, 224, 256, 320 and so on. A GPU compiles a shader for each alignment of a dimension
 * and caches buffers by size, so it is fastest with a few lengths that are all multiples of 16.
 */
export function roundUpLength(length: number): number {
  const step = Math.max(MIN_STEP, 2 ** Math.floor(Math.log2(length)) / LENGTHS_PER_DOUBLING);
  return Math.max(1, Math.ceil(length / step)) * step;
}

/** The row length of a batch of `sequences` on `device`. `maxLength` is the most that the model accepts. */
export function getPaddedLength(sequences: ArrayLike<number>[], device: Device, maxLength = Infinity): number {
  const longest = Math.max(1, ...sequences.map(({ length }) => length));
  return device === 'cpu' ? longest : Math.min(roundUpLength(longest), maxLength);
}

/** `ids` is [batch, tokens]. `mask` is [batch, tokens, 1]: 1 for a real token, 0 for padding. */
export function declareBatchInputs(graph: Graph): Record<'ids' | 'mask', Value> {
  return {
    ids: graph.input('ids', 'int32', ['batch', 'tokens']),
    mask: graph.input('mask', 'float32', ['batch', 'tokens', 1]),
  };
}

/** Feeds for `declareBatchInputs`. */
export function padBatch(
  sequences: ArrayLike<number>[],
  device: Device,
  maxLength?: number,
): Record<'ids' | 'mask', Feed> {
  const rowLength = getPaddedLength(sequences, device, maxLength);
  const ids = new Int32Array(sequences.length * rowLength);
  const mask = new Float32Array(ids.length);
  sequences.forEach((sequence, row) => {
    ids.set(sequence, row * rowLength);
    mask.fill(1, row * rowLength, row * rowLength + sequence.length);
  });
  return {
    ids: { data: ids, shape: [sequences.length, rowLength] },
    mask: { data: mask, shape: [sequences.length, rowLength, 1] },
  };
}
