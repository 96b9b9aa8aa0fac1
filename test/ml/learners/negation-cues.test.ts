// Stored models hold terms that were produced with these cues. A change to them changes those models' predictions.
import { expect, test } from 'vitest';
import { loadNegationCues } from '../../../src/main/ml/features/negation-cues.ts';
import { TermReader } from '../../../src/main/ml/features/term-reader.ts';
import { TermVocabulary } from '../../../src/main/ml/features/vocabulary.ts';
import { preparationSchema } from '../../../src/shared/preparation.ts';

const WORDS = `no not never neither nor none without cannot absence deny denies denied denying
  sin sans kein keine keinen ohne sem não senza geen 无 無 未 否 没 沒 不`.split(/\s+/);
const BIGRAMS = ['negative for', 'free of', 'ruled out'];
const TRAILING = ['ruled out', 'not seen', 'not found', 'not detected', 'not identified', 'not present'];
const TERMINATORS = 'although but except however nevertheless though whereas yet only pero mais aber 但'.split(' ');

function extractFeverTerms(text) {
  const vocabulary = new TermVocabulary();
  const reader = new TermReader(vocabulary, { preparation: preparationSchema.parse({}), ngrams: 1 });
  reader.read(text);
  return Array.from(reader.ids.subarray(0, reader.count), (id) => vocabulary.getTerm(id)).filter((term) =>
    term.endsWith('fever'),
  );
}

test.each([...WORDS, ...BIGRAMS])('“%s” negates the following term', (cue) => {
  expect(extractFeverTerms(`${cue} fever`)).toEqual(['no_fever']);
});

test.each([...TRAILING, 'NOT\n seen', 'ruled outside', 'cannot present'])('“%s” negates the preceding term', (cue) => {
  expect(extractFeverTerms(`fever ${cue}`)).toEqual(['no_fever']);
});

test.each(TERMINATORS)('“%s” ends a negation', (terminator) => {
  expect(extractFeverTerms(`no fever ${terminator} fever`)).toEqual(['no_fever', 'fever']);
});

test.each([
  'nil fever',
  'free from fever',
  'nunca fever',
  'nao fever',
  'fever excluded',
  'fever not observed',
  'fever never seen',
  'fever not presenting',
])('“%s” has no marked cue, so its term is not negated', (text) => {
  expect(extractFeverTerms(text)).toEqual(['fever']);
});

test('no other cue is marked', () => {
  const { words, bigrams, trailingPattern, terminators } = loadNegationCues();
  expect(words).toEqual(new Set(WORDS));
  expect(bigrams).toEqual(new Map(BIGRAMS.map((bigram) => bigram.split(' '))));
  expect(trailingPattern.source.split('|')).toHaveLength(TRAILING.length);
  expect(terminators).toEqual(new Set(TERMINATORS));
});
