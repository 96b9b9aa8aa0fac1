// Tokenises a rare word together with its prefix and suffix, such as "hepat-" and "-itis", which other words share.
import { preparationSchema } from '../../../../shared/preparation.ts';
import { TermReader, type TermOptions } from '../../features/term-reader.ts';
import { TermVocabulary } from '../../features/vocabulary.ts';
import type { TokenSequence } from '../network.ts';

export const MAX_TOKENS = 3500;
const MAX_WORDS = 50_000;
/** The minimum number of documents for a word, and of words for an affix. */
const MIN_FREQUENCY = 2;
/** This many of the most frequent words are tokenised without affixes. */
const COMMON_WORD_COUNT = 1500;
/** Negation marking is off, since the convolutions learn it from context. */
const TERM_OPTIONS: TermOptions = {
  preparation: preparationSchema.parse({ negation: false }),
  ngrams: 1,
  affixes: true,
};

const isAffix = (term: string): boolean => term.startsWith('-') || term.endsWith('-');

export function selectWords(texts: string[]): string[] {
  const vocabulary = new TermVocabulary();
  const reader = new TermReader(vocabulary, TERM_OPTIONS);
  const frequencies: number[] = [];
  const lastSource: number[] = [];
  function countTerms(text: string, source: number, shouldCount: (term: string) => boolean): void {
    reader.read(text);
    while (frequencies.length < vocabulary.size) lastSource[frequencies.push(0) - 1] = -1;
    for (const id of reader.ids.subarray(0, reader.count)) {
      if (lastSource[id] !== source && shouldCount(vocabulary.getTerm(id))) frequencies[id]++;
      lastSource[id] = source;
    }
  }

  texts.forEach((text, index) => countTerms(text, index, (term) => !isAffix(term)));
  const words = [...frequencies.keys()].filter((id) => frequencies[id] > 0);
  for (const id of words) countTerms(vocabulary.getTerm(id), texts.length + id, isAffix);
  return [...frequencies.keys()]
    .filter((id) => frequencies[id] >= MIN_FREQUENCY)
    .sort((a, b) => frequencies[b] - frequencies[a])
    .slice(0, MAX_WORDS)
    .map((id) => vocabulary.getTerm(id));
}

export function createWordTokenizer(words: string[]): (text: string) => TokenSequence {
  const vocabulary = new TermVocabulary();
  const termIds = words.map((word) => vocabulary.getTermId(word));
  vocabulary.isFrozen = true;
  const tokenIds = new Int32Array(vocabulary.size);
  termIds.forEach((term, index) => (tokenIds[term] = index + 1));
  const affixes = [false, ...words.map(isAffix)];
  const reader = new TermReader(vocabulary, TERM_OPTIONS);

  return (text) => {
    reader.read(text);
    const { ids, starts, ends } = reader;
    let tokenCount = 0;
    for (let index = 0; index < reader.count && tokenCount < MAX_TOKENS; index++) {
      const id = tokenIds[ids[index]];
      if (!id) continue;
      // A word follows its own affixes, and a common word replaces them.
      const common = id <= COMMON_WORD_COUNT && !affixes[id];
      while (common && tokenCount && starts[tokenCount - 1] === starts[index] && affixes[ids[tokenCount - 1]])
        tokenCount--;
      ids[tokenCount] = id;
      starts[tokenCount] = starts[index];
      ends[tokenCount++] = ends[index];
    }
    return { ids: ids.slice(0, tokenCount), starts: starts.slice(0, tokenCount), ends: ends.slice(0, tokenCount) };
  };
}
