// A fixed-size sample of a text's word trigrams, from which the overlap of two texts can be estimated.

/** The number of 32-bit values in a sketch. Projects store sketches, so changing how they are made needs a migration. */
export const SKETCH_LENGTH = 64;
/** The value of a bin into which no trigram fell. Every other value has its two low bits clear, for flags. */
export const EMPTY_BIN = 0x7fffffff;

const FNV_PRIME = 0x01000193;
/** Scripts from here on, such as Chinese and Japanese, put no spaces between words, so each character counts as one. */
const FIRST_IDEOGRAPH = 0x2e80;

/** For each UTF-16 unit, its lower case, or 0 if it is neither a letter nor a digit. -1 until first used. */
const foldedUnits = new Int32Array(0x10000).fill(-1);

function foldUnit(unit: number): number {
  const character = String.fromCharCode(unit);
  return (foldedUnits[unit] = /[\p{L}\p{N}\p{M}]/u.test(character) ? character.toLowerCase().charCodeAt(0) : 0);
}

export function mixBits(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/**
 * One-permutation MinHash: each word trigram is hashed into one of `SKETCH_LENGTH` bins, which keeps its lowest hash.
 * Case, spacing and punctuation are ignored. It makes one pass and builds no strings, since every import runs it.
 */
export function computeSketch(text: string): Int32Array {
  const sketch = new Int32Array(SKETCH_LENGTH).fill(EMPTY_BIN);
  let first = 0;
  let second = 0;
  let word = 0;
  for (let index = 0; index <= text.length; index++) {
    const unit = index < text.length ? text.charCodeAt(index) : 0;
    let folded = foldedUnits[unit];
    if (folded < 0) folded = foldUnit(unit);
    if (folded) word = Math.imul(word ^ folded, FNV_PRIME);
    if (!word || (folded && unit < FIRST_IDEOGRAPH)) continue;
    if (first) {
      const hash = mixBits((Math.imul(first, 0x9e3779b1) + Math.imul(second, 0x7feb352d) + word) | 0);
      const bin = hash & (SKETCH_LENGTH - 1);
      const value = (hash >>> 6) << 2;
      if (value < sketch[bin]) sketch[bin] = value;
    }
    first = second;
    second = word;
    word = 0;
  }
  return sketch;
}
