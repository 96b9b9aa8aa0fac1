/**
 * Counts string occurrences in a tenth of the memory of a Map. It stores only a 53-bit hash, so the probability of a
 * collision among a million strings is 1 in 18,000.
 */
export class StringCounter {
  #hashes = new Float64Array(16);
  #counts = new Uint32Array(16);
  #size = 0;

  /** Increments the count of `text` and returns the new count. */
  add(text: string): number {
    if (this.#size > 0.75 * this.#hashes.length) this.#grow();
    const hash = hashString(text);
    const slot = this.#findSlot(hash);
    if (!this.#counts[slot]) this.#size++;
    this.#hashes[slot] = hash;
    return ++this.#counts[slot];
  }

  count(text: string): number {
    return this.#counts[this.#findSlot(hashString(text))];
  }

  #findSlot(hash: number): number {
    const mask = this.#hashes.length - 1;
    let slot = (hash / 2 ** 21) & mask;
    while (this.#counts[slot] && this.#hashes[slot] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    const [hashes, counts] = [this.#hashes, this.#counts];
    this.#hashes = new Float64Array(2 * hashes.length);
    this.#counts = new Uint32Array(2 * counts.length);
    counts.forEach((count, oldSlot) => {
      if (!count) return;
      const slot = this.#findSlot(hashes[oldSlot]);
      this.#hashes[slot] = hashes[oldSlot];
      this.#counts[slot] = count;
    });
  }
}

function hashString(text: string): number {
  let high = 0x811c9dc5;
  let low = 0;
  for (let index = 0; index < text.length; index++) {
    high = Math.imul(high ^ text.charCodeAt(index), 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 0) * 2 ** 21 + (low >>> 11);
}
