import { type Random, shuffleInPlace } from '../../../shared/random.ts';

/** Includes padding. It keeps a step's activations in the CPU cache. */
const MAX_BATCH_TOKENS = 8192;
/** Limits tokens × labels, since attention allocates several tensors of that size. */
const MAX_ATTENTION_CELLS = 2 ** 24;
/** In training, lengths are jittered by up to this fraction before sorting, so that batches differ between epochs. */
const LENGTH_JITTER = 0.1;

/**
 * Returns batches of indices into `documents`, grouped by length. A batch is smaller than `batchSize` if it would
 * exceed the token limit. With `random`, the batches are shuffled.
 */
export function groupIntoBatches(
  documents: Int32Array[],
  { batchSize, labels, maxTokens }: { batchSize: number; labels: number; maxTokens?: number },
  random?: Random,
): number[][] {
  const tokenLimit = maxTokens ?? Math.min(MAX_BATCH_TOKENS, MAX_ATTENTION_CELLS / labels);
  const keys = documents.map(({ length }) => length * (1 + (random ? LENGTH_JITTER * random() : 0)));
  const batches: number[][] = [];
  for (const index of [...keys.keys()].sort((a, b) => keys[a] - keys[b])) {
    const last = batches.at(-1);
    if (last && last.length < batchSize && (last.length + 1) * keys[index] <= tokenLimit) last.push(index);
    else batches.push([index]);
  }
  return random ? shuffleInPlace(batches, random) : batches;
}
