// The model's training data: ICD-10-CM terms, labelled with the category of their codes.
import { hash } from 'node:crypto';
import { type Random, shuffleInPlace } from '../../../../shared/random.ts';
import { openReleases } from '../../icd/releases.ts';
import { isRange } from '../../icd/terminology.ts';
import { loadVocabulary } from '../../icd/vocabulary.ts';
import { readList } from '../lists.ts';
import { categories, type Category, getDiseaseCategory } from './categories.ts';
import { FALLBACK_TOKENS, getFallbackToken, tokenisePhrase } from './model.ts';

export interface PdcmTerm {
  code: string;
  words: string[];
  category: Category;
  /** Whether it comes from ICD-10-CM rather than from Assay's lists. */
  official: boolean;
}

export interface PdcmExample {
  words: string[];
  symptoms: string[];
  category: Category;
}

const UNCERTAIN_FRACTION = 0.1;
const UNCERTAINTY_PREFIXES = ['?', '?', 'rule out', 'rule out', 'r o', 'possible', 'suspected', 'query'];
/**
 * Per epoch: the minimum example count of each category, and the sample size for both short and long easy negatives.
 */
const MIN_EXAMPLES_PER_CATEGORY = 700;
const EASY_NEGATIVE_SAMPLE_SIZE = 3500;
/**
 * A word in at most this many terms is randomly replaced by its fallback token, which trains the model for unknown
 * words.
 */
const MAX_RARE_WORD_COUNT = 2;
const WORD_DROPOUT_RATE = 0.25;

export function readTerms(): PdcmTerm[] {
  const official = openReleases()
    .getForDate(null)
    .entries.flatMap((entry) =>
      isRange(entry) ? [] : { code: entry.code, names: [entry.title, ...(entry.terms ?? [])], official: true },
    );
  const listed = [
    ...loadVocabulary().names.map(({ head, items }) => ({ code: head, names: items, official: false })),
    ...readList('diagnoses').flatMap(({ header, phrases }) =>
      header === 'ignore' ? [] : { code: header, names: phrases, official: false },
    ),
  ];
  return [...official, ...listed].flatMap(({ code, names, official }) =>
    names.map((name) => ({
      code,
      words: tokenisePhrase(name.replace(/\bNOS\b|, unspecified$/g, '')),
      category: getDiseaseCategory(code),
      official,
    })),
  );
}

/** Hashes `code` to [0, 1), so that all terms of a code are in the same split. */
export function hashCodeToFraction({ code }: Pick<PdcmTerm, 'code'>): number {
  return parseInt(hash('sha256', code).slice(0, 8), 16) / 2 ** 32;
}

const pickRandom = <Each>(list: Each[], random: Random): Each => list[Math.floor(random() * list.length)];

/** Returns `terms`, plus a sample of the positive terms with an uncertainty prefix as negatives. */
export function addUncertainVariants(terms: PdcmTerm[], random: Random): PdcmTerm[] {
  const positive = terms.filter(({ category }) => category !== 'other');
  const sample = shuffleInPlace(positive, random).slice(0, Math.round(UNCERTAIN_FRACTION * positive.length));
  return [
    ...terms,
    ...sample.map((term): PdcmTerm => ({
      ...term,
      words: [...pickRandom(UNCERTAINTY_PREFIXES, random).split(' '), ...term.words],
      category: 'other',
    })),
  ];
}

function countWords(terms: PdcmTerm[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { words } of terms) for (const word of new Set(words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/**
 * Returns the term count of each word, and splits the "other" terms by whether they contain a word typical of positive
 * terms.
 */
function analyseTerms(terms: PdcmTerm[]): {
  counts: Map<string, number>;
  hardNegatives: PdcmTerm[];
  easyNegatives: PdcmTerm[];
} {
  const counts = countWords(terms);
  const positive = countWords(terms.filter(({ category }) => category !== 'other'));
  const { alike: hardNegatives = [], plain: easyNegatives = [] } = Object.groupBy(
    terms.filter(({ category }) => category === 'other'),
    ({ words }) => (words.some((word) => (positive.get(word) ?? 0) > 0.35 * counts.get(word)!) ? 'alike' : 'plain'),
  );
  return { counts, hardNegatives, easyNegatives };
}

/** Returns the fallback tokens, all words of positives and hard negatives, and the other words that are not rare. */
export function buildVocabulary(terms: PdcmTerm[]): string[] {
  const { counts, hardNegatives } = analyseTerms(terms);
  const requiredWords = new Set(
    [...hardNegatives, ...terms.filter(({ category }) => category !== 'other')].flatMap(({ words }) => words),
  );
  return [
    ...FALLBACK_TOKENS,
    ...[...counts.keys()]
      .filter((word) => requiredWords.has(word) || counts.get(word)! > MAX_RARE_WORD_COUNT + 1)
      .sort(),
  ];
}

/** Samples the symptoms of the disease of `term`. */
export type SymptomSource = (term: PdcmTerm, random: Random) => string[];

/** Simulates a note: keeps each symptom of `term`, and of three random comorbidities, with probability 0.5. */
export function createTrainingExample(
  term: PdcmTerm,
  comorbidityPool: PdcmTerm[],
  sampleSymptoms: SymptomSource,
  random: Random,
): PdcmExample {
  const diseases = [term, ...[0, 1, 2].map(() => pickRandom(comorbidityPool, random))];
  const symptoms = new Set(diseases.flatMap((disease) => sampleSymptoms(disease, random).filter(() => random() < 0.5)));
  return { words: term.words, symptoms: shuffleInPlace([...symptoms], random), category: term.category };
}

/**
 * Returns a function that samples one epoch. About 90% of terms are "other", mostly easy negatives, so those are
 * subsampled.
 */
export function createEpochSampler(
  terms: PdcmTerm[],
  sampleSymptoms: SymptomSource,
): (random: Random) => PdcmExample[] {
  const { counts, hardNegatives, easyNegatives } = analyseTerms(terms);
  const positives = categories.slice(0, -1).flatMap((expected) => {
    const categoryTerms = terms.filter(({ category }) => category === expected);
    return Array.from(
      { length: Math.ceil(MIN_EXAMPLES_PER_CATEGORY / Math.max(1, categoryTerms.length)) },
      () => categoryTerms,
    ).flat();
  });
  // Short terms are sampled separately, because notes mostly use them.
  const { short = [], long = [] } = Object.groupBy(easyNegatives, ({ words }) =>
    words.length <= 4 ? 'short' : 'long',
  );
  return (random) => {
    const sampled = [short, long].flatMap((list) =>
      shuffleInPlace([...list], random).slice(0, EASY_NEGATIVE_SAMPLE_SIZE),
    );
    const epochTerms = [...positives, ...hardNegatives, ...sampled];
    return epochTerms.map((term) => {
      const words = term.words.map((word) =>
        counts.get(word)! <= MAX_RARE_WORD_COUNT && random() < WORD_DROPOUT_RATE ? getFallbackToken(word) : word,
      );
      return { ...createTrainingExample(term, epochTerms, sampleSymptoms, random), words };
    });
  };
}
