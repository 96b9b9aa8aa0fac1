// Converts a project's note-level decisions into phrase-level examples that fine-tune the disease-category model.
import type { Answer } from '../../../shared/answer.ts';
import { type Random, createSeededRandom, shuffleInPlace } from '../../../shared/random.ts';
import { type PaduaNote, readSources } from './assess.ts';
import type { PaduaResources } from './diagnoses.ts';
import { categories, type Category } from './pdcm/categories.ts';
import type { PdcmTrainingPlan } from './pdcm/fit.ts';
import type { Pdcm } from './pdcm/model.ts';
import { sides } from './pdcm/network.ts';
import { planPretraining, type SymptomData } from './pdcm/pretraining.ts';
import {
  createEpochSampler,
  type PdcmExample,
  createTrainingExample,
  readTerms,
  type PdcmTerm,
  addUncertainVariants,
} from './pdcm/terms.ts';

const MAX_MARKED_WORDS = 8;
/**
 * An unmarked phrase changes category if it has at least this many votes, and at least this fraction of its votes, for
 * that category.
 */
const MIN_VOTE_COUNT = 3;
const MIN_VOTE_FRACTION = 0.75;
/** Per epoch: the repeats of each corrected phrase, and the maximum numbers of confirmed phrases and ICD terms. */
const CORRECTION_REPEATS = 60;
const MAX_CONFIRMED_EXAMPLES = 2000;
const MAX_REPLAYED_TERMS = 6000;
const SCHEDULE = { epochs: 4, rate: 0.006 };

/** One note's vote for the category of a phrase. */
export interface Vote extends PdcmExample {
  /** The category that the model predicted. */
  previousCategory: Category;
  marked: boolean;
}

export function collectVotes(note: PaduaNote, { labels, evidence }: Answer, resources: PaduaResources): Vote[] {
  const { sources, symptoms } = readSources(note, resources);
  const [{ note: noteText, diagnoses }] = sources;
  const diseases = categories.filter((category) => labels.includes(category));
  // A confirmed suggestion is the model's own output, and must not outrank a code as a selection does.
  const marks = evidence
    .filter(({ suggested }) => !suggested)
    .flatMap((span): Vote[] => {
      const category = diseases.find((disease) => disease === span.label);
      const words = noteText.joinWords(noteText.getWordRange(span)).split(' ');
      return category && words[0] && words.length <= MAX_MARKED_WORDS
        ? [{ words, symptoms, category, previousCategory: 'other', marked: true }]
        : [];
    });
  const explained = new Set([
    ...marks.map(({ category }) => category),
    ...sources.flatMap(({ findings }) => findings.flatMap(({ item, outcome }) => (outcome === 'yes' ? item : []))),
  ]);
  const unexplained = diseases.find((category) => !explained.has(category));

  const others = [...diagnoses].flatMap(([diagnosis, finding]): Vote[] => {
    const previousCategory = diagnosis.category;
    // A mention that does not count, such as a negated one, is no evidence for its category.
    if (finding ? finding.outcome !== 'yes' : noteText.getStatus(diagnosis, true).status !== 'present') return [];
    const category = finding
      ? labels.includes(previousCategory)
        ? previousCategory
        : 'other'
      : (unexplained ?? 'other');
    return [{ words: noteText.joinWords(diagnosis).split(' '), symptoms, category, previousCategory, marked: false }];
  });
  return [...new Map([...others, ...marks].map((vote) => [vote.words.join(' '), vote])).values()];
}

/** The phrases whose category the votes change, and the examples whose category they confirm. */
interface VoteResult {
  corrected: Map<string, Category>;
  confirmed: PdcmExample[];
}

export function countVotes(votes: Vote[]): VoteResult {
  const corrected = new Map<string, Category>();
  const confirmed: PdcmExample[] = [];
  for (const [phrase, phraseVotes] of Map.groupBy(votes, ({ words }) => words.join(' '))) {
    const [[category, majority]] = [...Map.groupBy(phraseVotes, (vote) => vote.category)].sort(
      ([, a], [, b]) => b.length - a.length,
    );
    const hasConsensus =
      majority.length >= MIN_VOTE_FRACTION * phraseVotes.length &&
      (majority.length >= MIN_VOTE_COUNT || majority.some(({ marked }) => marked));
    if (hasConsensus && majority.some(({ previousCategory }) => previousCategory !== category))
      corrected.set(phrase, category);
    else for (const vote of phraseVotes) if (vote.category === vote.previousCategory) confirmed.push(vote);
  }
  return { corrected, confirmed };
}

/**
 * The Disease Ontology is not bundled, so a term's symptoms are sampled from those with a high weight in its category.
 */
function deriveSymptomSource({ symptomWeights: weights }: Pdcm): SymptomData {
  const typical = categories.map((_, index) => Object.keys(weights).filter((symptom) => weights[symptom][index] > 0.5));
  return {
    weights,
    sampleSymptoms({ category }, random) {
      const categorySymptoms = typical[categories.indexOf(category)];
      return categorySymptoms.length && random() < 0.25
        ? [0, 1].map(() => categorySymptoms[Math.floor(random() * categorySymptoms.length)])
        : [];
    },
  };
}

/** Adds `words` to the diagnosis vocabulary, initialised with the unknown token's embedding. */
function extendVocabulary(model: Pdcm, words: string[]): Pdcm {
  const diagnosis = [...new Set([...model.vocabulary.diagnosis, ...words])];
  const { width } = sides.diagnosis;
  const oldTable = model.weights['diagnosis.embedding'];
  const table =
    oldTable &&
    new Float32Array(diagnosis.length * width).map((_, index) => oldTable[index] ?? oldTable[index % width]);
  return {
    ...model,
    vocabulary: { ...model.vocabulary, diagnosis },
    weights: table ? { ...model.weights, 'diagnosis.embedding': table } : {},
  };
}

/**
 * Returns the initial model and its training plan. Set `fromScratch` for encoder embeddings, which are incompatible
 * with the layers of `base`.
 */
export function planFineTuning(
  base: Pdcm,
  { corrected, confirmed }: VoteResult,
  { seed, afresh: fromScratch }: { seed: number; afresh: boolean },
): [Pdcm, PdcmTrainingPlan] {
  const symptoms = deriveSymptomSource(base);
  const terms = readTerms().filter(({ words }) => !corrected.has(words.join(' ')));
  const createReplaySampler = (): PdcmTrainingPlan['sampleEpoch'] => {
    const sampleEpoch = createEpochSampler(
      addUncertainVariants(terms, createSeededRandom(seed)),
      symptoms.sampleSymptoms,
    );
    return (random) => shuffleInPlace(sampleEpoch(random), random).slice(0, MAX_REPLAYED_TERMS);
  };
  const [initialModel, plan] = fromScratch
    ? planPretraining(terms, symptoms, { seed })
    : [base, { ...SCHEDULE, seed, sampleEpoch: createReplaySampler(), validation: [] }];

  const correctedTerms = [...corrected].map(([phrase, category]): PdcmTerm => ({
    code: '',
    words: phrase.split(' '),
    category,
    official: false,
  }));
  const sampleExamples = (random: Random): PdcmExample[] => [
    ...plan.sampleEpoch(random),
    ...shuffleInPlace([...confirmed], random).slice(0, MAX_CONFIRMED_EXAMPLES),
    ...correctedTerms.flatMap((term) =>
      Array.from({ length: CORRECTION_REPEATS }, () =>
        createTrainingExample(term, terms, symptoms.sampleSymptoms, random),
      ),
    ),
  ];
  const model = extendVocabulary(
    initialModel,
    [...correctedTerms, ...confirmed].flatMap(({ words }) => words),
  );
  return [
    { ...model, taught: [...corrected.keys()] },
    { ...plan, sampleEpoch: sampleExamples },
  ];
}
