import type { Feed } from './feeds.ts';

// An embedding table is fed only the rows that a batch uses.

/** The distinct ids of a batch, and the batch with each id replaced by its index among them. It extends `positions`. */
export function compactIds(
  { data, shape }: Feed,
  positions = new Map<number, number>(),
): { rows: number[]; localIds: Feed } {
  const localIds = (data as Int32Array).map((id) => positions.getOrInsert(id, positions.size));
  return { rows: [...positions.keys()], localIds: { data: localIds, shape } };
}

export function gatherTableRows(table: Float32Array, rows: number[], width: number): Feed {
  const data = new Float32Array(rows.length * width);
  rows.forEach((row, index) => data.set(table.subarray(row * width, (row + 1) * width), index * width));
  return { data, shape: [rows.length, width] };
}

export function scatterTableRows(table: Float32Array, rows: number[], width: number, data: Float32Array): void {
  rows.forEach((row, index) => table.set(data.subarray(index * width, (index + 1) * width), row * width));
}
