/** Compressed sparse rows: row r holds `values[i]` at `indices[i]`, for i from `starts[r]` up to `starts[r + 1]`. */
export interface SparseMatrix {
  rows: number;
  columns: number;
  starts: Int32Array;
  indices: Int32Array;
  values: Float32Array;
}

/** Returns `values` if it has at least `length` elements, or else a copy of at least twice the capacity. */
export function ensureCapacity<Values extends Int32Array | Float32Array>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const copy = new (values.constructor as new (length: number) => Values)(Math.max(length, values.length * 2));
  copy.set(values);
  return copy;
}

/** Builds a matrix row by row. The columns of a row may come in any order. */
export class SparseMatrixBuilder {
  #starts = [0];
  #indices = new Int32Array(256);
  #values = new Float32Array(256);
  #size = 0;

  push(column: number, value: number): void {
    if (this.#size === this.#indices.length) {
      this.#indices = ensureCapacity(this.#indices, this.#size + 1);
      this.#values = ensureCapacity(this.#values, this.#size + 1);
    }
    this.#indices[this.#size] = column;
    this.#values[this.#size++] = value;
  }

  endRow(): void {
    this.#starts.push(this.#size);
  }

  /** Returns the rows added so far as a matrix, and resets the builder. */
  build(columns: number): SparseMatrix {
    const matrix = {
      rows: this.#starts.length - 1,
      columns,
      starts: Int32Array.from(this.#starts),
      indices: this.#indices.slice(0, this.#size),
      values: this.#values.slice(0, this.#size),
    };
    this.#starts = [0];
    this.#size = 0;
    return matrix;
  }
}
