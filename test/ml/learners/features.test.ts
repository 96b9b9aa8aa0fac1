import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fitProjection } from '../../../src/main/ml/features/lsa.ts';
import { countTerms, fitWeighting, openVectoriser } from '../../../src/main/ml/features/vectoriser.ts';
import { multiplyWeights } from '../../../src/main/ml/features/weights.ts';
import { preparationSchema } from '../../../src/shared/preparation.ts';

function fitTexts(texts, { ngrams = 1, affixes = false, sublinear = false, minDocuments = 1, ...steps } = {}) {
  const counts = countTerms(texts, { preparation: preparationSchema.parse(steps), ngrams, affixes });
  return fitWeighting(counts, { sublinear, minDocuments });
}

function extractTerms(text, options = {}) {
  const data = fitTexts([text], options).getData();
  return openVectoriser(data)
    .locateTerms(text)
    .map(({ column }) => data.terms[column]);
}

function getRowWeights({ starts, indices, values }, terms, row) {
  const entries = Array.from({ length: starts[row + 1] - starts[row] }, (_, index) => starts[row] + index);
  return Object.fromEntries(entries.map((index) => [terms[indices[index]], Number(values[index].toFixed(4))]));
}

describe('text preparation', () => {
  it.each([
    [{}, 'lung show metastasis hba1c'],
    [{ lowerCase: false }, 'Lungs show metastasis HbA1c'],
    [{ removeStopWords: false }, 'the lung show metastasis hba1c'],
    [{ removeDigits: false }, 'lung show 3 metastasis hba1c'],
    [{ removePunctuation: false }, 'lung show metastasis ; hba1c'],
    [{ lemmas: false }, 'lungs showed metastases hba1c'],
  ])('follows the settings %o', (steps, terms) => {
    expect(extractTerms('The Lungs showed 3 metastases; HbA1c', steps).join(' ')).toBe(terms);
  });

  it.each([
    ['No fever or chills, but a cough.', 'no no_fever no_chill cough'],
    ['Denies pain. Fever.', 'deny no_pain fever'],
    ['Smear negative for bacilli', 'smear negative no_bacillus'],
    ['Gram negative bacilli', 'gram negative bacillus'],
    ['She doesn’t smoke', 'not no_smoke'],
    ['No evidence of\r\ntuberculosis', 'no no_evidence no_tuberculosis'],
    ['Smoker: no\nCough: yes', 'smoker no cough yes'],
    ['Not only fever', 'not fever'],
    ['Fever. Tuberculosis was ruled out.', 'fever no_tuberculosis rule out'],
  ])('keeps the negation of “%s”', (text, terms) => {
    expect(extractTerms(text).join(' ')).toBe(terms);
  });

  it('keeps negating words even when negation is not marked', () => {
    expect(extractTerms('no fever', { negation: false })).toEqual(['no', 'fever']);
  });

  it('keeps an abbreviation that is spelled like a stop word', () => {
    expect(extractTerms('ALL in all of THE children')).toEqual(['all', 'child']);
  });

  it('reads a word the same with composed, decomposed or no accents', () => {
    expect(extractTerms('Neumonía neumoni\u0301a ｎｅｕｍｏｎｉａ neu\u00admonia')).toEqual(Array(4).fill('neumonia'));
  });

  it('reads Chinese as characters and their pairs, with its negation', () => {
    expect(extractTerms('咳嗽')).toEqual(['咳', '嗽', '咳 嗽']);
    expect(extractTerms('无发热，咳嗽')).toEqual(expect.arrayContaining(['no_发 no_热', '咳 嗽']));
  });

  it('pairs neighbouring words within a clause, and finds affixes', () => {
    expect(extractTerms('chest pain. Fever', { ngrams: 2 })).toEqual(['chest', 'pain', 'chest pain', 'fever']);
    expect(extractTerms('hepatitis', { affixes: true })).toEqual(['hepat-', '-itis', 'hepatitis']);
  });

  it('treats the names of object properties as words', () => {
    expect(extractTerms('constructor toString')).toEqual(['constructor', 'tostring']);
  });
});

describe('TF-IDF', () => {
  const texts = ['cough cough fever', 'fever rash', 'fever'];

  it('gives smoothed weights of unit length', () => {
    const weighting = fitTexts(texts);
    // cough: 2 × (ln(4/2) + 1) = 3.3863, fever: ln(4/4) + 1 = 1, and their length is 3.5309.
    expect(getRowWeights(weighting.transformRows(), weighting.getData().terms, 0)).toEqual({
      cough: 0.9591,
      fever: 0.2832,
    });
  });

  it('can omit IDF and normalisation, use sublinear counts, and drop rare terms', () => {
    const plain = fitTexts(texts, { tfidf: false, l2Norm: false, sublinear: true });
    expect(getRowWeights(plain.transformRows(), plain.getData().terms, 0)).toEqual({ cough: 1.6931, fever: 1 });
    expect(fitTexts(texts, { minDocuments: 2 }).getData().terms).toEqual(['fever']);
  });

  it('learns nothing from rows that it is not fitted on', () => {
    const counts = countTerms(texts, { preparation: preparationSchema.parse({}), ngrams: 1 });
    expect(fitWeighting(counts, { sublinear: false, minDocuments: 1 }, [0, 2]).getData().terms).toEqual([
      'cough',
      'fever',
    ]);
  });

  it('returns the spans of the terms in a text', () => {
    const text = '😷 No coughing';
    const spans = openVectoriser(fitTexts([text]).getData()).locateTerms(text);
    expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(['No', 'coughing']);
  });

  it('gives the same weights for any text after a JSON round trip', () => {
    const chunk = fc.oneof(
      fc.constantFrom('no ', 'fever ', ' ruled out', '. ', '发热', "n't "),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const text = fc.array(chunk).map((chunks) => chunks.join(''));
    fc.assert(
      fc.property(fc.array(text, { minLength: 1 }), fc.boolean(), (corpus, removePunctuation) => {
        const weighting = fitTexts(corpus, { ngrams: 2, affixes: true, removePunctuation });
        const opened = openVectoriser(JSON.parse(JSON.stringify(weighting.getData())));
        expect(opened.transform(corpus)).toEqual(weighting.transformRows());
      }),
    );
  });
});

describe('latent semantic analysis', () => {
  it('finds the principal axes in order of variance, and zeroes those beyond the rank', () => {
    // Around (10, 10, 0) the rows deviate by 3 along the second column and by 1 along the first.
    const rows = [
      [10, 13, 0],
      [10, 7, 0],
      [11, 10, 0],
      [9, 10, 0],
    ].map((values) => ({
      indices: Int32Array.of(0, 1, 2),
      values: Float32Array.from(values),
    }));
    const steps = fitProjection(rows, 3, { size: 4, decay: Infinity });
    let step = steps.next();
    while (!step.done) step = steps.next();
    const { axes, centre } = step.value;
    const projectRow = (row) =>
      Array.from(multiplyWeights(row, axes, new Float32Array(4)), (value, axis) =>
        Math.abs(value - centre[axis]).toFixed(2),
      );
    expect(projectRow(rows[0])).toEqual(['3.00', '0.00', '0.00', '0.00']);
    expect(projectRow(rows[2])).toEqual(['0.00', '1.00', '0.00', '0.00']);
  });
});
