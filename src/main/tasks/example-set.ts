import type { Example, ExampleChanges } from './loop.ts';

/** Training examples by row. It converts between a complete list and the changes that `Loop.learn` takes. */
export class ExampleSet {
  readonly #examples = new Map<number, Example>();

  get size(): number {
    return this.#examples.size;
  }

  /** Returns the examples in ascending row order. */
  toSorted(): Example[] {
    return [...this.#examples.values()].sort((a, b) => a.row - b.row);
  }

  get(row: number): Example | undefined {
    return this.#examples.get(row);
  }

  apply({ upserted, removedRows }: ExampleChanges): void {
    for (const row of removedRows) this.#examples.delete(row);
    for (const example of upserted) this.#examples.set(example.row, example);
  }

  /** Replaces the contents with `examples` and returns the changes. Answers and scores are compared by identity. */
  replace(examples: Example[]): ExampleChanges {
    const rows = new Set(examples.map(({ row }) => row));
    const changes = {
      upserted: examples.filter(({ row, answer, modelScores }) => {
        const previous = this.#examples.get(row);
        return previous?.answer !== answer || previous.modelScores !== modelScores;
      }),
      removedRows: [...this.#examples.keys().filter((row) => !rows.has(row))],
    };
    this.apply(changes);
    return changes;
  }
}
