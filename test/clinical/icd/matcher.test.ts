import { describe, expect, test } from 'vitest';
import { loadTerminology } from '../../../src/main/clinical/icd/compiled.ts';
import { createMatcher } from '../../../src/main/clinical/icd/matcher.ts';
import { Terminology } from '../../../src/main/clinical/icd/terminology.ts';
import { loadVocabulary } from '../../../src/main/clinical/icd/vocabulary.ts';

const terminology = loadTerminology();
const { match } = createMatcher(terminology, { similarity: 0.85 });

const getCountedCodes = (mentions) =>
  [...new Set(mentions.filter(({ reason }) => !reason).map(({ code }) => code))].sort();
const matchCodes = (text) => getCountedCodes(match(text)).join(' ');

describe.each(
  Object.entries({
    'term variants': [
      ['Tuberculosis of the lung', 'A15.0'],
      ['renal stones', 'N20.0'],
      ['Oesophageal varices', 'I85.00'],
      ['gastro-oesophageal reflux', 'K21.9'],
      ['pt with htn, copd', 'I10 J44.9'],
      ['lung and liver metastases', 'C78.00 C78.7'],
      ['adenocarcinoma of the sigmoid', 'C18.7'],
      ['Chronic hepatitis B and C', 'B18.1 B18.2'],
      ['Hepatitis A, B and C serology negative.', ''],
      ['Hepatitis B and C. diff colitis', 'A04.72 B19.10'],
      ['Hepatitis C, A fib', 'B19.20 I48.91'],
      ['vitamin A and D deficiency', 'E50.9 E55.9'],
      ['iron and B12 deficiency anaemia', 'D50.9 D51.9'],
      ['acute appendicitis with perforation and abscess', 'K35.33'],
      ['pain, and an abdominal ultrasound', 'R52'],
    ],
    specificity: [
      ['asthma', 'J45.909'],
      ['Asthma, moderate persistent, with exacerbation', 'J45.41'],
      ['left knee pain and right hip pain', 'M25.551 M25.562'],
      ['knee pain, bilateral', 'M25.561 M25.562'],
      ['The left eye is sticky. Acute conjunctivitis.', 'H10.32'],
      ['CKD stage IIIa', 'N18.31'],
      ['type I diabetes for 2 years', 'E10.9'],
      ['migraine without aura', 'G43.009'],
      ['umbilical hernia without obstruction or gangrene', 'K42.9'],
      ['sprained right ankle', 'S93.401A'],
      ['left foot ulcer', 'L97.529'],
      ['hammer toe', 'M20.40'],
    ],
    'patient restrictions': [
      ['Jaundice since Monday.', 'R17'],
      ['Neonatal jaundice.', 'P59.9'],
      ['Twin pregnancy.', 'O30.009'],
      ['Pregnant at 32 weeks with pre-eclampsia.', 'O14.93 Z3A.32'],
      ['Twin pregnancy, 13 weeks gestation.', 'O30.001 Z3A.13'],
      ['Urinary tract infection in pregnancy, second trimester.', 'O23.42'],
      ['Not pregnant. Morning sickness.', ''],
      ['A 35-year-old man with infertility.', 'N46.9'],
      ['A 35-year-old woman with infertility.', 'N97.9'],
      ['A man with breast cancer.', 'C50.929'],
    ],
    'note-level conventions': [
      ['Hypertension. Also has CKD 4.', 'I12.9 N18.4'],
      ['Hypertension. No CKD.', 'I10'],
      ['Type 2 diabetes with neuropathy and retinopathy.', 'E11.319 E11.40'],
      ['T2DM with neuropathy. CKD 3b.', 'E11.22 E11.40 N18.32'],
      ['COVID-19 pneumonia.', 'J12.82 U07.1'],
      ['No COVID-19 pneumonia.', ''],
      ['Reactivation of latent TB.', 'A15.9'],
      ['History of TB, now relapsed.', 'A15.9'],
      ['Latent TB, not reactivated.', 'Z22.7'],
      ['Latent TB and myeloma, now relapsed.', 'C90.00 Z22.7'],
      ['Cough and fever. Pneumonia.', 'J18.9'],
      ['Cough and fever. No pneumonia.', 'R05.9 R50.9'],
      ['Asthma review: mild intermittent asthma.', 'J45.20'],
      ['Obesity, BMI 41.5.', 'E66.9 Z68.41'],
      ['BMI 24.', ''],
    ],
    'non-diagnoses': [
      ['TB 1.2 mg/dL', ''],
      ['PE: unremarkable', ''],
      ['ALL QUESTIONS ANSWERED, all well', ''],
      ['uses hearing aids', ''],
      ['non-diabetic', ''],
      ['ST depression, vesicular murmur', ''],
      ['her daughter brought the needles', ''],
      ['NSTEMI with a troponin of 90', 'I21.4'],
      ['No gallstones or obstruction', ''],
    ],
    'near spellings': [
      ['hypertenson', 'I10'],
      ['bacterial pnuemonia', 'J15.9'],
      ['orthostatic hypertension', 'I10'],
      ['portal hypotension', 'I95.9'],
      ['hypetension', ''],
      ['pain in light knee', 'M25.569'],
      ['mitosis in the left hemithorax', ''],
      ['afebrile', ''],
    ],
  }),
)('%s', (_, cases) => {
  test.each(cases)('%s', (text, expected) => expect(matchCodes(text)).toBe(expected));
});

test('ileum is not ilium', () => {
  expect(matchCodes('malignant neoplasm of ileum')).toBe('C17.2');
  expect(matchCodes('malignant neoplasm of ilium')).not.toBe('C17.2');
  expect(matchCodes('malignant neoplasm of ilieum')).not.toBe('C17.2');
});

test('a mention has its span, and its similarity over the whole term', () => {
  const text = '😀 Has pulmonary tuberclosis.';
  const [{ start, end, similarity }] = match(text);
  expect(text.slice(start, end)).toBe('pulmonary tuberclosis');
  expect(similarity).toBeCloseTo(1 - 1 / 'pulmonary tuberculosis'.length, 12);
  expect(createMatcher(terminology, { similarity: 0.96 }).match(text)).toEqual([]);
});

test.each([
  ['TB ruled out', 'negated'],
  ['mother had TB', 'other-person'],
  ['possible TB', 'uncertain'],
  ['history of TB', 'historical'],
  ['latent TB', 'negated'],
])('%s is returned with its status and reason', (text, status) => {
  expect(match(text).find(({ code }) => code === 'A15.9')).toMatchObject({ status, reason: expect.any(String) });
});

test('a chronic condition stays present after "history of"', () => {
  expect(matchCodes('History of hypertension and pyelonephritis.')).toBe('I10');
});

test('a release in another language is matched by its own titles', () => {
  const release = { name: 'Test', system: 'ICD-10-GM', validFrom: null, validTo: null, credit: '' };
  const entries = [
    { code: 'K29', title: 'Magenschleimhautentzündung' },
    { code: 'K29.0', title: 'Akute blutende Magenschleimhautentzündung' },
    { code: 'K29.9', title: 'Magenleiden, nicht näher bezeichnet' },
  ];
  const german = createMatcher(new Terminology({ release, entries }), { similarity: 0.85 });
  expect(getCountedCodes(german.match('Befund: Magenschleimhautentzuendung.'))).toEqual(['K29.9']);
  expect(getCountedCodes(german.match('Blutende akute Magenschleimhautentzündung'))).toEqual(['K29.0']);
});

test('a long note without punctuation, and a very long word, are matched to the end', () => {
  expect(match(`${'left knee pain '.repeat(5000)}${'x'.repeat(100_000)} gout`).at(-1).code).toBe('M10.9');
});

test('every name in the vocabulary maps to a billable code, and matches it', () => {
  const { names, combinations } = loadVocabulary();
  const coded = [...names.filter(({ head }) => head !== 'none'), ...combinations];
  expect(coded.filter(({ head }) => !terminology.get(head)?.billable)).toEqual([]);

  const getPatientPrefix = (code) =>
    ({ O: 'Pregnant.', P: 'Newborn.' })[code[0]] ?? (/^Z3/.test(code) ? 'Pregnant.' : /^N4/.test(code) ? 'Man.' : '');
  const mismatched = names.flatMap(({ head, items }) =>
    items.filter((name) => {
      const matchedCodes = match(`${getPatientPrefix(head)} ${name}`).map(({ code }) => code);
      return head === 'none' ? matchedCodes.length > 0 : !matchedCodes.includes(head);
    }),
  );
  expect(mismatched).toEqual([]);
});
