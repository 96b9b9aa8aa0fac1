const NEGATION_PREFIX = 'no_';

/** Assigns ids to words, negated words ("no_fever") and bigrams ("chest pain"). An unknown term has id -1. */
export class TermVocabulary {
  size = 0;
  /** If set, unknown terms are not added. */
  isFrozen = false;
  readonly #words = new Map<string, number>();
  /** By id: the word, or undefined for a bigram, whose name is built on demand. */
  readonly #names: (string | undefined)[] = [];
  readonly #firstIds: number[] = [];
  readonly #secondIds: number[] = [];
  /** An open-addressing hash table. A slot holds the first id, the second id, and the bigram's id plus one. */
  #pairs = new Int32Array(3 << 10);
  #pairCount = 0;

  getWordId(name: string): number {
    let id = this.#words.get(name);
    if (id === undefined) {
      if (this.isFrozen) return -1;
      id = this.#add(name, -1, -1);
      this.#words.set(name, id);
    }
    return id;
  }

  getNegatedId(name: string): number {
    return this.getWordId(NEGATION_PREFIX + name);
  }

  getPairId(first: number, second: number): number {
    const slot = findSlot(this.#pairs, first, second);
    if (this.#pairs[slot + 2] || this.isFrozen) return this.#pairs[slot + 2] - 1;
    const id = this.#add(undefined, first, second);
    this.#pairs[slot] = first;
    this.#pairs[slot + 1] = second;
    this.#pairs[slot + 2] = id + 1;
    if (++this.#pairCount * 6 > this.#pairs.length) this.#growPairs();
    return id;
  }

  /** Returns the id of the word or space-separated bigram `name`. */
  getTermId(name: string): number {
    const [first, second] = name.split(' ').map((word) => this.getWordId(word));
    return second === undefined ? first : this.getPairId(first, second);
  }

  getTerm(id: number): string {
    return this.#names[id] ?? `${this.#names[this.#firstIds[id]]} ${this.#names[this.#secondIds[id]]}`;
  }

  #add(name: string | undefined, first: number, second: number): number {
    this.#names.push(name);
    this.#firstIds.push(first);
    this.#secondIds.push(second);
    return this.size++;
  }

  #growPairs(): void {
    const oldPairs = this.#pairs;
    const pairs = (this.#pairs = new Int32Array(oldPairs.length * 4));
    for (let offset = 0; offset < oldPairs.length; offset += 3) {
      if (!oldPairs[offset + 2]) continue;
      const slot = findSlot(pairs, oldPairs[offset], oldPairs[offset + 1]);
      pairs[slot] = oldPairs[offset];
      pairs[slot + 1] = oldPairs[offset + 1];
      pairs[slot + 2] = oldPairs[offset + 2];
    }
  }
}

function findSlot(pairs: Int32Array, first: number, second: number): number {
  const mask = pairs.length / 3 - 1;
  const hash = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b);
  for (let probe = hash ^ (hash >>> 15); ; probe++) {
    const slot = (probe & mask) * 3;
    if (!pairs[slot + 2] || (pairs[slot] === first && pairs[slot + 1] === second)) return slot;
  }
}
