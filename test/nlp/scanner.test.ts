import { expect, it } from 'vitest';
import { TermReader } from '../../src/main/ml/features/term-reader.ts';
import { TermVocabulary } from '../../src/main/ml/features/vocabulary.ts';
import { tokeniseText } from '../../src/main/nlp/tokens.ts';
import { preparationSchema } from '../../src/shared/preparation.ts';

function readTermSpans(text) {
  const preparation = preparationSchema.parse({
    removeDigits: false,
    removePunctuation: false,
    removeStopWords: false,
  });
  const reader = new TermReader(new TermVocabulary(), { preparation, ngrams: 1 });
  reader.read(text);
  return Array.from({ length: reader.count }, (_, index) => text.slice(reader.starts[index], reader.ends[index]));
}

// Stored models depend on the boundaries in the last column.
it.each([
  ['3.5 mg', ['3.5', 'mg'], ['3', '.', '5', 'mg']],
  ["doesn't", ['doesn', 't'], ["doesn't"]],
  ['fe\u200bver', ['fever'], ['fe', 'ver']],
  ['CT肺', ['ct', '肺'], ['CT', '肺']],
  ['😷𠀀 x', ['𠀀', 'x'], ['😷', '𠀀', 'x']],
])('splits %j into words for the rules and terms for the learners', (text, words, terms) => {
  expect(tokeniseText(text).words).toEqual(words);
  expect(readTermSpans(text)).toEqual(terms);
});
