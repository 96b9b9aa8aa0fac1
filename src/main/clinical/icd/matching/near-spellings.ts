import { distance } from 'fastest-levenshtein';
import { splitItems, type VocabularyLine, type IcdVocabulary } from '../vocabulary.ts';
import { type Concepts, FUNCTION_WORD_ROLES, WordRole } from './concepts.ts';

export interface NearSpelling {
  spelling: string;
  distance: number;
}

/**
 * Returns the edit limit for one word, independent of the length of its term. `threshold` can raise it for a very long
 * word.
 */
function getMaxEdits(longerLength: number, threshold: number): number {
  const baseEdits = longerLength < 5 ? 0 : longerLength < 8 ? 1 : 2;
  return Math.max(baseEdits, Math.floor((1 - threshold) * longerLength + 1e-9));
}

const BIGRAM_BUCKETS = 512;

/** Returns the distinct hashed bigrams of `word`, including its start and end boundaries. */
function hashBigrams(word: string): number[] {
  const bigrams: number[] = [];
  for (let index = 0, previous = 0; index <= word.length; index++) {
    const letter = index < word.length ? word.charCodeAt(index) : 0;
    const bigram = (previous * 27 + letter) % BIGRAM_BUCKETS;
    if (!bigrams.includes(bigram)) bigrams.push(bigram);
    previous = letter;
  }
  return bigrams;
}

/** The words of one length. `rows` has one bitset per bigram, marking the words that contain it. */
interface LengthBucket {
  length: number;
  words: string[];
  rowSize: number;
  rows: Int32Array;
}

/** Bit i of `missMasks[n]` is set when word i of the current block lacks more than n bigrams. */
const missMasks = new Int32Array(128);

/** Returns a mask of the 32 words in `block` that lack more than `maxMisses` of `bigrams`. */
function computeRejectionMask(
  rows: Int32Array,
  rowSize: number,
  block: number,
  bigrams: number[],
  maxMisses: number,
): number {
  for (let count = 0; count <= maxMisses; count++) missMasks[count] = 0;
  for (let index = 0; index < bigrams.length && missMasks[maxMisses] !== -1; index++) {
    const missMask = ~rows[bigrams[index] * rowSize + block];
    for (let count = Math.min(maxMisses, index); count > 0; count--)
      missMasks[count] |= missMasks[count - 1] & missMask;
    missMasks[0] |= missMask;
  }
  return missMasks[maxMisses];
}

/**
 * Finds the dictionary words within `getMaxEdits` of a word. One edit removes at most two bigrams, so counting missing
 * bigrams rejects most words with no false negatives.
 */
export class SpellingIndex {
  readonly #buckets: LengthBucket[] = [];

  constructor(dictionary: string[]) {
    for (const [length, words] of Map.groupBy(dictionary, (word) => word.length)) {
      const rowSize = Math.ceil(words.length / 32);
      const rows = new Int32Array(BIGRAM_BUCKETS * rowSize);
      words.forEach((word, index) =>
        hashBigrams(word).forEach((bigram) => (rows[bigram * rowSize + (index >> 5)] |= 1 << index)),
      );
      this.#buckets.push({ length, words, rowSize, rows });
    }
  }

  findNear(word: string, threshold: number): NearSpelling[] {
    const matches: NearSpelling[] = [];
    let bigrams: number[] | undefined;
    for (const { length, words, rowSize, rows } of this.#buckets) {
      const maxEdits = getMaxEdits(Math.max(length, word.length), threshold);
      if (maxEdits === 0 || Math.abs(length - word.length) > maxEdits) continue;
      bigrams ??= hashBigrams(word);
      for (let block = 0; block < rowSize; block++) {
        const rejectionMask = computeRejectionMask(rows, rowSize, block, bigrams, 2 * maxEdits);
        for (let remaining = ~rejectionMask; remaining !== 0; remaining &= remaining - 1) {
          const spelling = words[block * 32 + 31 - Math.clz32(remaining & -remaining)];
          const editDistance = spelling === undefined ? Infinity : distance(word, spelling);
          if (editDistance <= maxEdits) matches.push({ spelling, distance: editDistance });
        }
      }
    }
    return matches;
  }
}

/** Returns a filter that removes the near spellings that could change a word's meaning. */
function createOppositeFilter(
  opposites: VocabularyLine[],
): (word: string, candidates: NearSpelling[]) => NearSpelling[] {
  const reversing = splitItems(opposites, 'reversing');
  const groups = opposites
    .filter(({ head }) => head !== 'reversing')
    .map(({ head, items }) => new RegExp(`(?:${items.join('|')})${head === 'ending' ? '$' : ''}`));

  function areOpposites(first: string, second: string): boolean {
    if (reversing.some((prefix) => first === prefix + second || second === prefix + first)) return true;
    return groups.some((group) => {
      const [firstPart, secondPart] = [group.exec(first)?.[0], group.exec(second)?.[0]];
      return firstPart !== undefined && secondPart !== undefined && firstPart !== secondPart;
    });
  }

  // "hypetension" is equidistant from hypotension and hypertension, so both are rejected.
  return (word, candidates) =>
    candidates.filter(
      (candidate) =>
        !areOpposites(word, candidate.spelling) &&
        !candidates.some(
          (competitor) =>
            competitor.distance <= candidate.distance &&
            areOpposites(competitor.spelling, candidate.spelling) &&
            !areOpposites(word, competitor.spelling),
        ),
    );
}

/** Returns a function that lists the possible corrections of an unknown word, by ascending edit distance. */
export function createSpeller(
  concepts: Concepts,
  { opposites, commonWords: ordinary }: Pick<IcdVocabulary, 'opposites' | 'commonWords'>,
  threshold: number,
): (word: string) => NearSpelling[] {
  const filterOpposites = createOppositeFilter(opposites);
  const correctable = [...concepts.spellings].filter(
    ([word, { role }]) => !(role & (FUNCTION_WORD_ROLES | WordRole.exact)) && !/\d/.test(word),
  );
  const index = new SpellingIndex(correctable.map(([word]) => word));
  return (word) => {
    if (threshold === 1 || /[\d ]/.test(word) || ordinary.has(word) || ordinary.has(word.replace(/s$/, ''))) return [];
    return filterOpposites(word, index.findNear(word, threshold)).sort((a, b) => a.distance - b.distance);
  };
}
