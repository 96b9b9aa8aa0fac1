// Finds passages that quote a removed document. Matching ignores case, punctuation and spacing.
import { hash } from 'node:crypto';

/** A shorter match is too common to identify a document. */
const MIN_QUOTE_LENGTH = 20;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

export const REDACTION_MARK = '[removed]';

interface Shingle {
  fingerprint: number;
  start: number;
  end: number;
}

export const splitWords = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/**
 * Yields the shortest run of at least MIN_QUOTE_LENGTH characters that starts at each word, and the shortest that ends
 * at each word. With both, the shingles inside a quote cover it from its first word to its last.
 */
function* iterateShingles(text: string): Generator<Shingle> {
  const words = [...text.matchAll(WORD)];
  for (const index of words.keys()) {
    for (const direction of [1, -1]) {
      let [otherIndex, length] = [index, words[index][0].length];
      while (length < MIN_QUOTE_LENGTH && words[otherIndex + direction]) {
        otherIndex += direction;
        length += 1 + words[otherIndex][0].length;
      }
      if (length < MIN_QUOTE_LENGTH) continue;
      const run = words.slice(Math.min(index, otherIndex), Math.max(index, otherIndex) + 1);
      const digest = hash('sha1', run.map(([word]) => word.toLowerCase()).join(' '));
      const lastWord = run.at(-1)!;
      yield {
        fingerprint: parseInt(digest.slice(0, 12), 16),
        start: run[0].index,
        end: lastWord.index + lastWord[0].length,
      };
    }
  }
}

/** Returns the hashes by which `redactQuotes` recognises a quote of `text`. */
export function computeFingerprints(text: string): number[] {
  return [...new Set(iterateShingles(text).map(({ fingerprint }) => fingerprint))];
}

/** Replaces each maximal quote in `text` with REDACTION_MARK, unless `isExempt` accepts it. */
export function redactQuotes(text: string, fingerprints: Set<number>, isExempt: (quote: string) => boolean): string {
  const matches = [...iterateShingles(text).filter(({ fingerprint }) => fingerprints.has(fingerprint))];
  const quotes: { start: number; end: number }[] = [];
  for (const { start, end } of matches.sort((a, b) => a.start - b.start)) {
    const previous = quotes.at(-1);
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end);
    else quotes.push({ start, end });
  }
  return quotes
    .filter(({ start, end }) => !isExempt(text.slice(start, end)))
    .reduceRight((result, { start, end }) => result.slice(0, start) + REDACTION_MARK + result.slice(end), text);
}
