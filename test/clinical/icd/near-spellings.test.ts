import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadTerminology } from '../../../src/main/clinical/icd/compiled.ts';
import { createMatcher } from '../../../src/main/clinical/icd/matcher.ts';
import { SpellingIndex } from '../../../src/main/clinical/icd/matching/near-spellings.ts';
import { Terminology } from '../../../src/main/clinical/icd/terminology.ts';
import { loadVocabulary } from '../../../src/main/clinical/icd/vocabulary.ts';

function computeLevenshtein(word, other) {
  let row = Array.from({ length: other.length + 1 }, (_, index) => index);
  for (let i = 0; i < word.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < other.length; j++)
      next.push(Math.min(row[j + 1] + 1, next[j] + 1, row[j] + Number(word[i] !== other[j])));
    row = next;
  }
  return row[other.length];
}

const computeSimilarity = (word, other) => 1 - computeLevenshtein(word, other) / Math.max(word.length, other.length);

const edit = fc.record({
  offset: fc.nat(40),
  removed: fc.nat(1),
  added: fc.constantFrom('', ...'abcdefghijklmnopqrstuvwxyz'),
});
const misspell = (word, edits) =>
  edits.reduce(
    (misspelt, { offset, removed, added }) =>
      [...misspelt].toSpliced(offset % (misspelt.length + 1), removed, added).join(''),
    word,
  );

test('the index finds every word of the release that brute force finds at the threshold', () => {
  const dictionary = [
    ...new Set(loadTerminology().entries.flatMap(({ title }) => title.toLowerCase().match(/[a-z]+/g))),
  ];
  const index = new SpellingIndex(dictionary);
  let inexactCount = 0;
  const thresholds = fc.constantFrom(0.7, 0.8, 0.85, 0.9);
  fc.assert(
    fc.property(
      fc.nat(dictionary.length - 1),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      thresholds,
      (position, edits, threshold) => {
        const word = misspell(dictionary[position], edits);
        const expected = dictionary.filter(
          (other) => other !== word && computeSimilarity(word, other) >= threshold - 1e-9,
        );
        const actual = index.findNear(word, threshold);
        inexactCount += expected.length;
        expect(actual.map(({ spelling }) => spelling)).toEqual(expect.arrayContaining(expected));
        for (const { spelling, distance } of actual) expect(distance).toBe(computeLevenshtein(word, spelling));
      },
    ),
    { numRuns: 300 },
  );
  expect(inexactCount).toBeGreaterThan(100);
});

test('a term with a misspelt word matches if and only if its similarity reaches the threshold', () => {
  const titles = ['quokkadump', 'wobbling quagmirk', 'drowning jumbuck kwondong', 'zugzwang throbbing'];
  const release = { name: 'Test', system: 'Test', validFrom: null, validTo: null, credit: '' };
  const entries = titles.map((title, index) => ({ code: `A1${index}`, title }));
  const { match } = createMatcher(new Terminology({ release, entries }), { similarity: 0.85 });
  const { spellings, commonWords: ordinary } = loadVocabulary();
  const british = spellings.flatMap(({ items }) => items);
  const outcomes = new Set();
  fc.assert(
    fc.property(
      fc.nat(titles.length - 1),
      fc.nat(2),
      fc.array(edit, { minLength: 1, maxLength: 2 }),
      fc.boolean(),
      (index, wordIndex, edits, reversed) => {
        const words = titles[index].split(' ');
        const original = words[wordIndex % words.length];
        const misspelt = misspell(original, edits);
        // Exclude guarded cases: a real word, a plural, a reversing prefix, or more than one edit in a short word.
        fc.pre(
          !ordinary.has(misspelt) &&
            !misspelt.endsWith('s') &&
            !misspelt.endsWith(original) &&
            !british.some((part) => misspelt.includes(part)),
        );
        fc.pre(Math.max(misspelt.length, original.length) >= 8 || computeLevenshtein(misspelt, original) < 2);
        const noteWords = words.with(wordIndex % words.length, misspelt);
        const expected = computeSimilarity(noteWords.join(' '), titles[index]);
        const actual = match((reversed ? noteWords.toReversed() : noteWords).join(' ')).find(
          ({ code }) => code === `A1${index}`,
        );
        outcomes.add(expected >= 0.85);
        if (expected >= 0.85) expect(actual.similarity).toBeCloseTo(expected, 9);
        else expect(actual).toBeUndefined();
      },
    ),
    { numRuns: 500 },
  );
  expect(outcomes.size).toBe(2);
});
