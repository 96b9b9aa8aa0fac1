import type { SparseMatrix } from '../sparse.ts';

/** Returns the transpose, with ascending indices in each row. */
export function transposeMatrix({ rows, columns, starts, indices, values }: SparseMatrix): SparseMatrix {
  const size = starts[rows];
  const transposed = {
    rows: columns,
    columns: rows,
    starts: new Int32Array(columns + 1),
    indices: new Int32Array(size),
    values: new Float32Array(size),
  };
  for (let index = 0; index < size; index++) transposed.starts[indices[index] + 1]++;
  for (let column = 0; column < columns; column++) transposed.starts[column + 1] += transposed.starts[column];
  const next = transposed.starts.slice();
  for (let row = 0; row < rows; row++) {
    for (let index = starts[row], end = starts[row + 1]; index < end; index++) {
      const position = next[indices[index]]++;
      transposed.indices[position] = row;
      transposed.values[position] = values[index];
    }
  }
  return transposed;
}
