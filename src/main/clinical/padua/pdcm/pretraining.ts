// Plans training from scratch on ICD-10-CM terms.
import { createSeededRandom } from '../../../../shared/random.ts';
import { getDiseaseCategory } from './categories.ts';
import type { PdcmTrainingPlan } from './fit.ts';
import { type Pdcm, FALLBACK_TOKENS, tokenisePhrase } from './model.ts';
import type { Disease } from './ontology.ts';
import { type SymptomWeights, computeSymptomWeights } from './symptom-weights.ts';
import {
  createEpochSampler,
  createTrainingExample,
  hashCodeToFraction,
  type SymptomSource,
  type PdcmTerm,
  buildVocabulary,
  addUncertainVariants,
} from './terms.ts';

const VALIDATION_FRACTION = 0.08;
const SCHEDULE = { epochs: 6, rate: 0.01 };

/** Symptom weights, and a sampler of symptoms for a term. */
export interface SymptomData {
  weights: SymptomWeights;
  sampleSymptoms: SymptomSource;
}

/** A term gets the symptoms of a random disease with its code, or else with the nearest ancestor code. */
export function buildSymptomSource(diseases: Disease[]): SymptomData {
  const byCode = Map.groupBy(
    diseases.flatMap(({ codes, symptoms }) => codes.map((code) => ({ code, symptoms }))),
    ({ code }) => code,
  );
  return {
    weights: computeSymptomWeights(
      diseases.flatMap(({ codes, symptoms }) =>
        symptoms.map((symptom) => ({ symptom, category: getDiseaseCategory(codes[0]) })),
      ),
    ),
    sampleSymptoms({ code }, random) {
      for (let length = code.length; length >= 3; length--) {
        const matches = byCode.get(code.slice(0, length));
        if (matches) return matches[Math.floor(random() * matches.length)].symptoms;
      }
      return [];
    },
  };
}

/**
 * Returns an untrained model and its training plan. The official terms of some codes are held out for early stopping.
 */
export function planPretraining(
  terms: PdcmTerm[],
  symptoms: SymptomData,
  { seed = 1, uncertain = true } = {},
): [Pdcm, PdcmTrainingPlan] {
  const random = createSeededRandom(seed);
  const allTerms = uncertain ? addUncertainVariants(terms, random) : terms;
  const { training = [], validation = [] } = Object.groupBy(allTerms, (term) =>
    term.official && hashCodeToFraction(term) < VALIDATION_FRACTION ? 'validation' : 'training',
  );
  const vocabulary = {
    diagnosis: buildVocabulary(training),
    symptoms: [FALLBACK_TOKENS[0], ...new Set(Object.keys(symptoms.weights).flatMap(tokenisePhrase).sort())],
  };
  return [
    { vocabulary, symptomWeights: symptoms.weights, weights: {}, taught: [] },
    {
      ...{ ...SCHEDULE, seed, sampleEpoch: createEpochSampler(training, symptoms.sampleSymptoms) },
      validation: validation.map((term) => createTrainingExample(term, validation, symptoms.sampleSymptoms, random)),
    },
  ];
}
