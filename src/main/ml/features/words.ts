import lemmatiser from 'wink-lemmatizer';
import type { Preparation } from '../../../shared/preparation.ts';

/** Applies NFKC, removes soft hyphens, joiners and a possessive ending, and expands "n't" contractions to "not". */
export function normaliseWord(word: string): string {
  if (/^\w+$/.test(word)) return word;
  return word
    .normalize('NFKC')
    .replace(/[\u00ad\u200c\u200d]/g, '')
    .replace(/^.+n['’]t$/i, 'not')
    .replace(/['’]s$/i, '')
    .replaceAll('’', "'");
}

function foldAccents(word: string): string {
  if (/^\w+$/.test(word)) return word;
  return word
    .normalize('NFD')
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu, '')
    .normalize('NFC');
}

/** Words that the lemmatiser would wrongly treat as inflected. */
const uninflectedWords = new Set(['aids', 'left', 'wound', 'data', 'sars', 'hives', 'shingles', 'ground']);

function getLemma(word: string): string {
  if (word.length < 4 || uninflectedWords.has(word)) return word;
  const noun = lemmatiser.noun(word);
  return noun === word ? lemmatiser.verb(word) : noun;
}

/** Converts a normalised `word` to its term. Digits after a letter, as in HbA1c and p53, are always kept. */
export function lemmatiseWord(word: string, preparation: Preparation): string {
  let term = preparation.removeDigits ? word.replace(/^\p{N}+/u, '') : word;
  if (preparation.lowerCase) term = foldAccents(term.toLowerCase());
  return preparation.lemmas ? getLemma(term) : term;
}
