import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { categories } from '../../../src/main/clinical/padua/pdcm/categories.ts';
import { evaluatePdcm, fitPdcm } from '../../../src/main/clinical/padua/pdcm/fit.ts';
import { loadBundledPdcm, openPdcm, tokenisePhrase } from '../../../src/main/clinical/padua/pdcm/model.ts';
import { readDiseases } from '../../../src/main/clinical/padua/pdcm/ontology.ts';
import { buildSymptomVector, computeSymptomWeights } from '../../../src/main/clinical/padua/pdcm/symptom-weights.ts';
import { addUncertainVariants } from '../../../src/main/clinical/padua/pdcm/terms.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { createTempDirectory } from '../../support/directories.ts';

const getTopCategory = (probabilities) => categories[probabilities.indexOf(Math.max(...probabilities))];

test.each([
  ['malignant neoplasm of the left kidney', 'activeCancer'],
  ['chronic embolism of femoral vein', 'priorVte'],
  ['acute diastolic heart failure', 'heartOrRespiratoryFailure'],
  ['cerebral infarction', 'acuteMiOrStroke'],
  ['bacterial pneumonia', 'infectionOrRheumatologic'],
  ['benign neoplasm of the left kidney', 'other'],
  ['rule out bacterial pneumonia', 'other'],
  ['?bacterial pneumonia', 'other'],
])('the bundled model classifies “%s” as %s', (phrase, category) => {
  expect(getTopCategory(loadBundledPdcm().bindSymptoms([])(tokenisePhrase(phrase)))).toBe(category);
});

test('the interpreter matches ONNX Runtime on a padded batch', async () => {
  const examples = [
    { words: tokenisePhrase('acute on chronic respiratory failure with zzzitis'), symptoms: [], category: 'other' },
    { words: ['clot'], symptoms: ['fever', 'joint pain', 'cough'], category: 'other' },
  ];
  const bundled = loadBundledPdcm();
  const { probabilities } = await evaluatePdcm(bundled.model, examples);
  examples.forEach(({ words, symptoms }, index) => {
    expect(bundled.bindSymptoms(symptoms)(words)).toEqual(
      probabilities[index].map((probability) => expect.closeTo(probability, 4)),
    );
  });
});

test('a symptom’s weight is its fraction of a category, divided by its maximum', () => {
  const weights = computeSymptomWeights([
    ...['fever', 'fever', 'fever', 'cough'].map((symptom) => ({ symptom, category: 'infectionOrRheumatologic' })),
    ...['fever', 'pain'].map((symptom) => ({ symptom, category: 'activeCancer' })),
  ]);
  // Fever is 1/2 of cancer's symptoms and 3/4 of infection's.
  expect(buildSymptomVector(weights, ['fever', 'pain', 'itch'])).toEqual([expect.closeTo(2 / 3 + 1), 0, 0, 0, 1, 0]);
});

test('a tenth of the positive terms are duplicated as uncertain negatives', () => {
  const terms = Array.from({ length: 70 }, (_, index) => ({
    code: '',
    words: [`w${index}`],
    category: index < 50 ? 'priorVte' : 'other',
  }));
  const added = addUncertainVariants(terms, createSeededRandom(1)).slice(70);
  expect(added).toHaveLength(5);
  for (const { words, category } of added) expect([words.length > 1, category]).toEqual([true, 'other']);
});

test('the ontology’s tables are joined by disease, and the error for a wrong table names the file', () => {
  const [symptoms, codes] = ['symptoms.tsv', 'codes.tsv'].map((name) => join(createTempDirectory(), name));
  writeFileSync(symptoms, 'disease_id\tsymptom_label\nD1\tHigh fever\nD1\tcough\nD2\titch\n');
  writeFileSync(codes, 'id\txrefs\n"D1"\t"ICD10CM:J09-J18, ICD10CM:J18.9"\n"D3"\t"ICD10CM:I10"\n');
  expect(readDiseases(symptoms, codes)).toEqual([{ codes: ['J18.9'], symptoms: ['high fever', 'cough'] }]);
  expect(() => readDiseases(codes, symptoms)).toThrow(/codes.tsv has no column “disease_id”/);
});

const untrained = {
  vocabulary: { diagnosis: ['-', 'clot', 'flu', 'embolus'], symptoms: ['-'] },
  ...{ symptomWeights: {}, weights: {}, taught: [] },
};
const createExample = (word, category) => ({ words: [word], symptoms: [], category });
const sampleEpoch = () =>
  Array(128)
    .fill([createExample('clot', 'priorVte'), createExample('flu', 'infectionOrRheumatologic')])
    .flat();

test('with an encoder’s embeddings, an untrained word gets the category of a similar word', async () => {
  const rows = [[0, 0, 1], [1, 0, 0], [0, 1, 0], [0.95, 0, 0.3]].map((row) => Float32Array.from(row)); // prettier-ignore
  const vectors = { diagnosis: rows, symptoms: rows.slice(0, 1) };
  const { model } = await fitPdcm(untrained, {
    sampleEpoch,
    validation: [],
    epochs: 6,
    rate: 0.02,
    seed: 1,
    vectors,
  });
  const classify = openPdcm(model).bindSymptoms([]);
  expect([['embolus'], ['flu']].map(classify).map(getTopCategory)).toEqual(['priorVte', 'infectionOrRheumatologic']);
});

test('training stops early, and keeps the best epoch', async () => {
  const validation = [createExample('clot', 'other')];
  const { model, curve, epoch } = await fitPdcm(untrained, {
    sampleEpoch,
    validation,
    epochs: 20,
    rate: 0.02,
    seed: 1,
  });
  expect([epoch, curve.length]).toEqual([1, 3]);
  expect((await evaluatePdcm(model, validation)).loss).toBeCloseTo(curve[0].validationLoss, 5);
});
