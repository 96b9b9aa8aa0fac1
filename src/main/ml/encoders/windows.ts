/**
 * Splits `tokens` into the fewest windows of at most `maxLength`. Their lengths are nearly equal, so that none lacks
 * context.
 */
export function splitIntoWindows(tokens: number[], maxLength: number): number[][] {
  const count = Math.max(1, Math.ceil(tokens.length / maxLength));
  const getBoundary = (index: number): number => Math.round((index * tokens.length) / count);
  return Array.from({ length: count }, (_, index) => tokens.slice(getBoundary(index), getBoundary(index + 1)));
}

/** Groups windows of similar length, longest first, so that a padded batch holds at most `budget` tokens. */
export function batchByLength<Window extends { tokens: ArrayLike<number> }>(
  windows: Window[],
  budget: number,
): Window[][] {
  const sorted = windows.toSorted((a, b) => b.tokens.length - a.tokens.length);
  const batches: Window[][] = [];
  for (let start = 0; start < sorted.length;) {
    const size = Math.max(1, Math.floor(budget / sorted[start].tokens.length));
    batches.push(sorted.slice(start, (start += size)));
  }
  return batches;
}
