import { expect, test } from 'vitest';
import { createTermTokenizer } from '../../../src/main/ml/neural/text-cnn/preparation.ts';
import { computeTTests } from '../../../src/main/ml/neural/text-cnn/t-test.ts';
import { chooseVocabulary } from '../../../src/main/ml/neural/text-cnn/vocabulary.ts';
import { SparseMatrixBuilder } from '../../../src/main/ml/sparse.ts';

function prepareText(text) {
  const terms = [''];
  const { ids, starts, ends } = createTermTokenizer((term) => terms.push(term) - 1, 100)(text);
  return [...ids].map((id, index) => ({ term: terms[id], quote: text.slice(starts[index], ends[index]) }));
}

test.each([
  ["The patient's LUNGS showed cavities.", 'patient lung show cavity'],
  ['Isoniazid 300mg, then 12.05 mg/dL', 'isoniazid three hundred milligram twelve point zero five milligram decilitre'],
  ['39 °C and 2 g/L; 95%', 'thirty nine degree celsius two gram litre ninety five percent'],
  ['Hepatitis C, MS and HbA1c', 'hepatitis c ms hba1c'],
  ['no fever', 'no fever'],
  ['1,500 ml', 'one thousand five hundred millilitre'],
])('“%s” is prepared as “%s”', (text, terms) => {
  expect(prepareText(text).map(({ term }) => term)).toEqual(terms.split(' '));
});

test('a spelled-out term points to what was written', () => {
  expect(prepareText('😷 5ml')).toEqual(['five', 'millilitre'].map((term) => ({ term, quote: '5ml' })));
});

test("Welch's t is that of a hand calculation, and is kept only where p < 0.05", () => {
  // Column 0: means 5 and 1.5, variances 1 and 5/3, so t = 3.5 / √(1/3 + 5/12) = 4.041 with 4.96 degrees of freedom.
  // Column 1: means 3 and 1.5 with the same variances, so t = 1.73, below the 2.58 that is needed.
  const rows = new SparseMatrixBuilder();
  for (const values of [
    [4, 2],
    [5, 3],
    [6, 4],
    [0, 0],
    [1, 1],
    [2, 2],
    [3, 3],
  ]) {
    values.forEach((value, column) => value && rows.push(column, value));
    rows.endRow();
  }
  const [first, second] = computeTTests(rows.build(2), [[0], [0], [0], [1], [1], [1], [1]], 2);
  expect([...first.means]).toEqual([5, 3]);
  expect([...first.significant]).toEqual([expect.closeTo(4.041, 3), 0]);
  expect([...second.significant]).toEqual([expect.closeTo(-4.041, 3), 0]);
});

test('the t-test drops the words that both classes share, unless it is switched off', () => {
  const texts = Array.from(
    { length: 12 },
    (_, index) => `${index % 2 ? 'cavity' : 'wheeze'} cough ${index < 6 ? 'ward' : 'clinic'}`,
  );
  const dataset = { texts, answers: texts.map((_, index) => [index % 2]), labels: 2, otherTexts: [] };
  expect(chooseVocabulary(dataset, true).vocabulary).toEqual(['wheeze', 'cavity']);
  expect(chooseVocabulary(dataset, false).vocabulary).toHaveLength(5);
});
