/** Union-find over the indexes below `count`. The root of a set is its lowest index. */
export class DisjointSets {
  readonly #parents: Int32Array;
  readonly #sizes: Int32Array;

  constructor(count: number) {
    this.#parents = new Int32Array(count).map((_, index) => index);
    this.#sizes = new Int32Array(count).fill(1);
  }

  findRoot(index: number): number {
    const parents = this.#parents;
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  }

  getSize(index: number): number {
    return this.#sizes[this.findRoot(index)];
  }

  merge(first: number, second: number): void {
    const [root, other] = [this.findRoot(first), this.findRoot(second)].sort((a, b) => a - b);
    if (root === other) return;
    this.#parents[other] = root;
    this.#sizes[root] += this.#sizes[other];
  }

  /** Merges the indexes whose entries in `keys` are equal. Null equals nothing. */
  mergeByKey(keys: readonly (string | number | null)[]): void {
    const firstIndexes = new Map<string | number, number>();
    keys.forEach((key, index) => {
      if (key !== null) this.merge(firstIndexes.getOrInsert(key, index), index);
    });
  }
}
