import numbers from 'number-to-words';
import { preparationSchema } from '../../../../shared/preparation.ts';
import { TermReader } from '../../features/term-reader.ts';
import { TermVocabulary } from '../../features/vocabulary.ts';
import { stopWords } from '../../features/word-lists.ts';
import { lemmatiseWord } from '../../features/words.ts';
import type { TokenSequence } from '../network.ts';
import { units, unitsAfterNumbers } from './units.ts';

/** Numbers from this value up are spelled digit by digit. */
const MIN_IDENTIFIER = 1e6;
const MAX_CACHED_WORDS = 500_000;
const THOUSANDS = /\b([1-9]\d{0,2}),(\d{3})(?!\d)/g;

const lemmaOptions = preparationSchema.parse({ removeDigits: false });
/** Only lower-cases and removes possessives. This module does the other steps. */
const splitOptions = {
  ...lemmaOptions,
  removePunctuation: false,
  removeStopWords: false,
  lemmas: false,
  negation: false,
};

/** The term ids that one word, number or symbol expands to, in each context. */
interface WordExpansion {
  alone: number[];
  afterQuantity: number[];
  afterPoint: number[];
  number: boolean;
  /** A number or a unit. */
  quantity: boolean;
}

function spellNumber(digits: string, digitByDigit: boolean): string[] {
  const parts = digitByDigit || Number(digits) >= MIN_IDENTIFIER ? [...digits] : digits ? [digits] : [];
  return parts.flatMap((part) => numbers.toWords(part).split(/\W+/));
}

function expandWord(word: string, getTermId: (term: string) => number): WordExpansion {
  const [, digits, rest] = /^(\d*)(.*)$/s.exec(word)!;
  const ids = (terms: string[]): number[] => terms.map(getTermId).filter(Boolean);
  const plain = /[\p{L}\p{N}]/u.test(rest) && !stopWords.has(rest) ? [lemmatiseWord(rest, lemmaOptions)] : [];
  const unit = (units.get(rest) ?? unitsAfterNumbers.get(rest))?.split(' ');
  const counted = [...spellNumber(digits, false), ...(unit ?? plain)];
  const quantity = digits !== '' || units.has(rest);
  return {
    alone: ids(quantity ? counted : plain),
    afterQuantity: ids(counted),
    afterPoint: digits ? ids(['point', ...spellNumber(digits, true), ...(unit ?? plain)]) : [],
    number: digits !== '',
    quantity: quantity || unit !== undefined,
  };
}

/**
 * Returns a tokenizer that lower-cases, spells out numbers and medical units, removes possessives and stop words, and
 * lemmatises. `getTermId` returns 0 for a term to omit.
 */
export function createTermTokenizer(
  getTermId: (term: string) => number,
  maxTokens: number,
): (text: string) => TokenSequence {
  let words: TermVocabulary;
  let reader: TermReader | undefined;
  let expansions: WordExpansion[];
  const [ids, starts, ends] = [0, 1, 2].map(() => new Int32Array(maxTokens));

  return (text) => {
    if (!reader || words.size > MAX_CACHED_WORDS) {
      words = new TermVocabulary();
      reader = new TermReader(words, { preparation: splitOptions, ngrams: 1 });
      expansions = [];
    }
    // A leading zero in place of the comma keeps every offset.
    reader.read(text.replace(THOUSANDS, '0$1$2'));
    while (expansions.length < words.size) expansions.push(expandWord(words.getTerm(expansions.length), getTermId));
    let count = 0;
    let afterQuantity = false;
    for (let index = 0; index < reader.count && count < maxTokens; index++) {
      const expansion = expansions[reader.ids[index]];
      const start = reader.starts[index];
      const decimal = expansion.number && text[start - 1] === '.' && /\d/.test(text.charAt(start - 2));
      for (const id of decimal ? expansion.afterPoint : afterQuantity ? expansion.afterQuantity : expansion.alone) {
        ids[count] = id;
        starts[count] = start;
        ends[count++] = reader.ends[index];
      }
      afterQuantity = expansion.quantity || (afterQuantity && text[start] === '/');
    }
    return { ids: ids.slice(0, count), starts: starts.slice(0, count), ends: ends.slice(0, count) };
  };
}
