const SLOT_COUNT = 1 << 18;

/**
 * Memoizes `compute` by a 64-bit hash of the word. A Map is several times slower for new strings, and its keys would be
 * sliced strings that retain their whole notes in memory.
 */
export function memoizeByWord<Value>(compute: (word: string) => Value): (word: string) => Value {
  /** Triples of the low hash, the high hash and the 1-based index into `values`. */
  const slots = new Int32Array(3 * SLOT_COUNT);
  const values: Value[] = [];

  return (word) => {
    let low = 0x811c9dc5 | 0;
    let high = word.length;
    for (let offset = 0; offset < word.length; offset++) {
      const letter = word.charCodeAt(offset);
      low = Math.imul(low ^ letter, 0x01000193);
      high = Math.imul((high + letter) ^ (high >>> 13), 0x85ebca6b);
    }
    if (values.length > SLOT_COUNT * 0.7) {
      slots.fill(0);
      values.length = 0;
    }
    for (let bucket = high >>> 14; ; bucket = (bucket + 1) & (SLOT_COUNT - 1)) {
      const slot = 3 * bucket;
      if (slots[slot + 2] === 0) slots.set([low, high, values.push(compute(word))], slot);
      if (slots[slot] === low && slots[slot + 1] === high) return values[slots[slot + 2] - 1];
    }
  };
}
