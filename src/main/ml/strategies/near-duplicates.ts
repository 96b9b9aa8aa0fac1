/** The number of 16-bit bins in a signature. Two texts match in a bin with the Jaccard similarity of their shingles. */
export const SIGNATURE_LENGTH = 64;
const SHINGLE_LENGTH = 10;
const MIN_SIMILARITY = 0.7;
/** Two texts are compared if all the bins of one band match. */
const BAND_SIZE = 4;
/** Bounds the comparisons among texts that share a template, and therefore a bucket. */
const MAX_BUCKET_COMPARISONS = 16;

const HASH_BASE = 0x01000193;
const HASH_BASE_POWER = Array.from({ length: SHINGLE_LENGTH }).reduce<number>(
  (power) => Math.imul(power, HASH_BASE),
  1,
);
const EMPTY = 0x7fffffff;

function mixBits(value: number): number {
  const bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  return Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
}

/** One-permutation MinHash (Li, Owen and Zhang 2012) over a text's letters and digits, whatever its script. */
export function computeSignature(text: string): Uint16Array {
  const folded = text.normalize('NFKC').toLowerCase();
  const letters = (folded.replace(/[^\p{L}\p{N}]+/gu, '') || folded.trim()).padEnd(SHINGLE_LENGTH);
  const minHashes = new Int32Array(SIGNATURE_LENGTH).fill(EMPTY);
  for (let offset = 0, rollingHash = 0; offset < letters.length; offset++) {
    rollingHash = (Math.imul(rollingHash, HASH_BASE) + letters.charCodeAt(offset)) | 0;
    if (offset >= SHINGLE_LENGTH)
      rollingHash = (rollingHash - Math.imul(letters.charCodeAt(offset - SHINGLE_LENGTH), HASH_BASE_POWER)) | 0;
    if (offset < SHINGLE_LENGTH - 1) continue;
    const hash = mixBits(rollingHash);
    const bin = hash >>> 26;
    minHashes[bin] = Math.min(minHashes[bin], hash & 0x3ffffff);
  }
  // Densification: each empty bin copies another, in a probe order that is the same for every text.
  return new Uint16Array(SIGNATURE_LENGTH).map((_, bin) => {
    let sourceBin = bin;
    for (let attempt = 1; minHashes[sourceBin] === EMPTY; attempt++)
      sourceBin = mixBits(attempt * SIGNATURE_LENGTH + bin) >>> 26;
    return minHashes[sourceBin];
  });
}

/** Returns the connected components of near duplicates, each as ascending signature indices. Yields after each band. */
export function* clusterNearDuplicates(signatures: Uint16Array): Generator<void, number[][]> {
  const count = signatures.length / SIGNATURE_LENGTH;
  const parents = new Int32Array(count).map((_, index) => index);
  const findRoot = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  const isSimilar = (first: number, second: number): boolean => {
    let matchCount = 0;
    for (let bin = 0; bin < SIGNATURE_LENGTH; bin++) {
      if (signatures[first * SIGNATURE_LENGTH + bin] === signatures[second * SIGNATURE_LENGTH + bin]) matchCount++;
    }
    return matchCount >= MIN_SIMILARITY * SIGNATURE_LENGTH;
  };

  for (let band = 0; band < SIGNATURE_LENGTH; band += BAND_SIZE) {
    const bucketHeads = new Map<number, number>();
    const previousInBucket = new Int32Array(count);
    for (let index = 0; index < count; index++) {
      let key = 0;
      for (let bin = band; bin < band + BAND_SIZE; bin++)
        key = mixBits(key + signatures[index * SIGNATURE_LENGTH + bin]) >> 1;
      previousInBucket[index] = bucketHeads.get(key) ?? -1;
      bucketHeads.set(key, index);
      for (
        let other = previousInBucket[index], comparisons = 0;
        other >= 0 && comparisons < MAX_BUCKET_COMPARISONS;
        other = previousInBucket[other], comparisons++
      ) {
        if (findRoot(other) !== findRoot(index) && isSimilar(index, other)) parents[findRoot(index)] = findRoot(other);
      }
    }
    yield;
  }

  const sizes = new Int32Array(count);
  for (let index = 0; index < count; index++) sizes[findRoot(index)]++;
  return [
    ...Map.groupBy(
      parents.keys().filter((index) => sizes[findRoot(index)] > 1),
      findRoot,
    ).values(),
  ];
}
