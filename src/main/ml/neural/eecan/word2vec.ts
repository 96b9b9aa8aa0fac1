import type { Random } from '../../../../shared/random.ts';

export interface Word2vecOptions {
  /** An even number. */
  width: number;
  epochs: number;
  /** The maximum number of context words on each side. */
  window: number;
}

const RATE = 0.1;
const NEGATIVE_COUNT = 3;
/** A word whose relative frequency exceeds this is subsampled. */
const SUBSAMPLING_THRESHOLD = 3e-4;
/** An update is skipped if the prediction error is below this. */
const MIN_ERROR = 0.02;
const NOISE_TABLE_SIZE = 1 << 18;

/** Ids in proportion to their counts to the power of 3/4. */
function buildNoiseTable(counts: Float64Array): Int32Array {
  const weights = counts.map((count) => count ** 0.75);
  const total = weights.reduce((sum, weight) => sum + weight);
  const table = new Int32Array(NOISE_TABLE_SIZE);
  let offset = 0;
  weights.forEach((weight, id) => {
    table.fill(id, Math.round(offset), Math.round((offset += (weight / total) * NOISE_TABLE_SIZE)));
  });
  return table;
}

/** Subtracts the mean vector, and scales each vector to unit length, in place. */
function standardiseVectors(vectors: Float32Array, width: number): Float32Array {
  const centre = new Float64Array(width);
  vectors.forEach((value, index) => (centre[index % width] += (value * width) / vectors.length));
  for (let row = 0; row < vectors.length; row += width) {
    const centred = centre.map((mean, index) => vectors[row + index] - mean);
    const length = Math.hypot(...centred) || 1;
    centred.forEach((value, index) => (vectors[row + index] = value / length));
  }
  return vectors;
}

/**
 * Continuous bag of words with negative sampling (Mikolov et al. 2013). Input vectors are updated once per document, so
 * contexts and their gradients are differences of prefix sums, and the cost is independent of `window`. Returns words ×
 * width unit vectors. They are the output vectors, which represent rare words better than the input vectors.
 */
export function trainWord2vec(
  documents: Int32Array[],
  words: number,
  { width, epochs, window }: Word2vecOptions,
  random: Random,
): Float32Array {
  const counts = new Float64Array(words);
  let [total, maxLength] = [0, 0];
  for (const document of documents) {
    for (const id of document) counts[id]++;
    total += document.length;
    maxLength = Math.max(maxLength, document.length);
  }
  const keepProbabilities = counts.map((count) => Math.sqrt((SUBSAMPLING_THRESHOLD * total) / count));
  const noise = buildNoiseTable(counts);
  const vectors = new Float32Array(words * width).map(() => (random() - 0.5) / Math.sqrt(width));
  const targets = new Float32Array(words * width);
  const kept = new Int32Array(maxLength);
  const sums = new Float32Array((maxLength + 1) * width);
  const changes = new Float32Array((maxLength + 1) * width);
  const [context, error] = [new Float32Array(width), new Float32Array(width)];

  function updateTarget(target: number, truth: number, rate: number): void {
    const row = target * width;
    let [even, odd] = [0, 0];
    for (let index = 0; index < width; index += 2) {
      even += context[index] * targets[row + index];
      odd += context[index + 1] * targets[row + index + 1];
    }
    const residual = truth - 1 / (1 + Math.exp(-even - odd));
    if (Math.abs(residual) < MIN_ERROR) return;
    const step = rate * residual;
    for (let index = 0; index < width; index++) {
      const weight = targets[row + index];
      error[index] += step * weight;
      targets[row + index] = weight + step * context[index];
    }
  }

  function trainOnDocument(length: number, rate: number): void {
    for (let position = 0; position < length; position++) {
      const [row, sum] = [kept[position] * width, position * width];
      for (let index = 0; index < width; index++) sums[sum + width + index] = sums[sum + index] + vectors[row + index];
    }
    changes.fill(0, 0, (length + 1) * width);
    for (let position = 0; position < length; position++) {
      const radius = 1 + Math.floor(random() * window);
      const from = Math.max(0, position - radius) * width;
      const to = Math.min(length, position + radius + 1) * width;
      const row = kept[position] * width;
      const weight = width / (to - from - width);
      for (let index = 0; index < width; index++)
        context[index] = (sums[to + index] - sums[from + index] - vectors[row + index]) * weight;
      error.fill(0);
      updateTarget(kept[position], 1, rate);
      for (let draw = 0; draw < NEGATIVE_COUNT; draw++)
        updateTarget(noise[Math.floor(random() * NOISE_TABLE_SIZE)], 0, rate);
      const offset = position * width;
      for (let index = 0; index < width; index++) {
        changes[from + index] += error[index];
        changes[to + index] -= error[index];
        changes[offset + index] -= error[index];
        changes[offset + width + index] += error[index];
      }
    }
    error.fill(0);
    for (let position = 0; position < length; position++) {
      const [row, offset] = [kept[position] * width, position * width];
      for (let index = 0; index < width; index++) vectors[row + index] += error[index] += changes[offset + index];
    }
  }

  let processedCount = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const document of documents) {
      let length = 0;
      for (const id of document) if (random() < keepProbabilities[id]) kept[length++] = id;
      if (length > 1) trainOnDocument(length, RATE * (1 - processedCount / (epochs * total)));
      processedCount += document.length;
    }
  }
  return standardiseVectors(targets, width);
}
