import { describe, expect, it } from 'vitest';
import { computeAgreement } from '../../../src/main/ml/metrics/agreement.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { expectClose, reference, times } from './support.ts';

const getValues = (result) => Object.fromEntries(Object.entries(result).map(([key, it]) => [key, it?.value ?? it]));
/** Expands a contingency table into two annotators' answers. */
const expandCountTable = (table) =>
  table.flatMap((row, a) => row.flatMap((count, b) => times(count, () => [[`${a}`], [`${b}`]])));

it.each(reference.agreement)('equals krippendorff and statsmodels for $name', (fixture) => {
  const { overall, pairs, labels } = computeAgreement(fixture.documents);
  expectClose(getValues(overall), fixture.overall);
  expectClose(pairs.map(getValues), fixture.pairs);
  expectClose(Object.fromEntries(labels.map((label) => [label.label, getValues(label)])), fixture.labels);
});

describe('published examples', () => {
  it('Krippendorff (2011): four observers with missing data', () => {
    const observers = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.'];
    const units = times(12, (unit) => observers.map((line) => (line[unit] === '.' ? null : [line[unit]])));
    expectClose(getValues(computeAgreement(units).overall), { documents: 11, krippendorffAlpha: 0.743 }, 3);
  });

  it('Fleiss (1971): six diagnoses of each of 30 patients', () => {
    const patients =
      '00060 03003 01401 00006 03030 20400 00402 20310 20040 00006 10050 11040 03300 10050 02031 ' +
      '00501 30012 51000 02040 10203 00006 01050 02013 20040 10041 05010 40002 02040 10500 00006';
    const documents = patients
      .split(' ')
      .map((counts) => [...counts].flatMap((count, diagnosis) => times(Number(count), () => [`${diagnosis}`])));
    const { overall, labels } = computeAgreement(documents);
    expectClose(getValues(overall), { percentAgreement: 0.5556, fleissKappa: 0.43 }, 3);
    const byDiagnosis = labels.toSorted((a, b) => a.label - b.label).map((label) => label.fleissKappa.value);
    expectClose(byDiagnosis, [0.245, 0.245, 0.52, 0.471, 0.566], 3);
  });

  it('Gwet (2008): high agreement on a common trait, with standard errors', () => {
    const { overall } = computeAgreement(
      expandCountTable([
        [118, 5],
        [2, 0],
      ]),
    );
    expectClose(
      getValues(overall),
      { percentAgreement: 0.944, cohenKappa: -0.0234, fleissKappa: -0.0288, gwetAc1: 0.9408 },
      4,
    );
    const t = 1.979;
    expect((overall.gwetAc1.high - overall.gwetAc1.value) / t).toBeCloseTo(0.023, 3);
  });
});

describe('intervals', () => {
  it('have about 95% coverage, with missing answers', () => {
    // Each annotator copies the truth with probability 0.8, and otherwise redraws, so kappa and alpha are 0.8².
    const random = createSeededRandom(2);
    const draw = () => [random() < 0.7 ? 'a' : 'b'];
    const answer = (truth) => (random() < 0.2 ? null : random() < 0.8 ? truth : draw());
    const results = times(400, () => computeAgreement(times(150, draw).map((truth) => times(3, () => answer(truth)))));
    const picks = [
      (it) => it.overall.krippendorffAlpha,
      (it) => it.overall.fleissKappa,
      (it) => it.pairs[0].cohenKappa,
    ];
    for (const pick of picks) {
      const fraction = results.map(pick).filter(({ low, high }) => low <= 0.64 && high >= 0.64).length / 400;
      expect(fraction).toBeGreaterThan(0.92);
      expect(fraction).toBeLessThan(0.98);
    }
  });

  it('of perfect agreement are wide when the label is rare', () => {
    const { cohenKappa } = computeAgreement(
      times(1000, (index) => times(2, () => (index < 3 ? ['rare'] : []))),
    ).overall;
    expect(cohenKappa.value).toBe(1);
    expect(cohenKappa.low).toBeLessThan(0.7);
  });
});

it('gives null, never NaN, where answers define nothing', () => {
  expect(computeAgreement([[['a']]])).toMatchObject({ overall: { documents: 0, percentAgreement: null }, pairs: [] });
  const { overall } = computeAgreement(times(10, () => [['a'], ['a']]));
  expect(overall).toMatchObject({ percentAgreement: { value: 1 }, cohenKappa: null, krippendorffAlpha: null });
});

it('stays within 0.001 of exact when code sets are too many to compare in full', () => {
  // All share one code. Two of these sets are equal, or else have a MASI of 1/3 × 1/3.
  const count = 3000;
  const documents = times(count, (index) => [
    ['I10', `a${index}`],
    [index % 2 ? `a${index}` : `b${index}`, 'I10'],
  ]);
  const [observed, chance] = [(1 + 1 / 9) / 2, 1 / 9 + (8 / 9) * (0.5 / count)];
  expect(computeAgreement(documents).overall.cohenKappa.value).toBeCloseTo((observed - chance) / (1 - chance), 3);
});
