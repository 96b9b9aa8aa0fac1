import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { float32ArraySchema } from '../../../ml/learners/stored.ts';
import { getResourcePath } from '../../../paths.ts';
import { softmax } from '../../../ml/tensor/arithmetic.ts';
import { Graph, countElements } from '../../../ml/tensor/graph.ts';
import { createInterpreter, type HostTensor } from '../../../ml/tensor/interpreter.ts';
import { tokeniseText } from '../../../nlp/tokens.ts';
import { categories } from './categories.ts';
import { computeLogits, readSide, type Side, sideNames, sides } from './network.ts';
import { buildSymptomVector } from './symptom-weights.ts';

export const BUNDLED_MODEL_PATH = getResourcePath('models', 'pdcm.json.gz');
const MAX_CACHE_ENTRIES = 20_000;

/** An out-of-vocabulary word maps to the token for its suffix, or else to the first token. */
export const FALLBACK_TOKENS = ['-', '-itis', '-oma', '-osis', '-emia', '-iasis', '-pathy', '-al', '-ic'];

export const pdcmSchema = z
  .object({
    vocabulary: z.object({ diagnosis: z.array(z.string()).min(1), symptoms: z.array(z.string()).min(1) }),
    symptomWeights: z.record(z.string(), z.array(z.number()).length(categories.length)),
    weights: z.record(z.string(), float32ArraySchema),
    /** The phrases corrected by fine-tuning. For these, the model's prediction overrides the code's category. */
    taught: z.array(z.string()),
  })
  .refine(({ vocabulary, weights }) => {
    const graph = new Graph();
    const [diagnosis, symptoms] = sideNames.map((side) => readSide(graph, side, vocabulary[side].length, 1));
    computeLogits(diagnosis, symptoms);
    return [...graph.parameters].every(([name, { shape }]) => weights[name]?.length === countElements(shape));
  });

/** A trained disease-category model. It is plain data. */
export type Pdcm = z.infer<typeof pdcmSchema>;

/** Returns the words of `phrase`, preceded by a "?" token if it contains a question mark. */
export function tokenisePhrase(phrase: string): string[] {
  return [...(phrase.includes('?') ? ['?'] : []), ...tokeniseText(phrase).words];
}

export function getFallbackToken(word: string): string {
  return FALLBACK_TOKENS.findLast((ending) => word.endsWith(ending.slice(1)))!;
}

/** Returns a function that maps words to the vocabulary ids of `side`. An empty list maps to one unknown token. */
export function createIdEncoder(vocabulary: Pdcm['vocabulary'], side: Side): (words: string[]) => number[] {
  const ids = new Map(vocabulary[side].map((word, id) => [word, id]));
  return (words) =>
    words.length
      ? words.slice(0, sides[side].tokens).map((word) => ids.get(word) ?? ids.get(getFallbackToken(word)) ?? 0)
      : [0];
}

export interface Classifier {
  model: Pdcm;
  hasWord(word: string): boolean;
  /** Returns a function that computes the category probabilities of a diagnosis in a note with `symptoms`. */
  bindSymptoms(symptoms: string[]): (words: string[]) => number[];
}

/**
 * The classifier is interpreted in the calling thread, so its results are the same on every machine and it needs no
 * ONNX Runtime.
 */
export function openPdcm(model: Pdcm): Classifier {
  const { vocabulary, weights: fixed } = model;
  const [encodeDiagnosis, encodeSymptoms] = sideNames.map((side) => {
    const encodeIds = createIdEncoder(vocabulary, side);
    const run = createInterpreter(readSide(new Graph({ fixed }), side, vocabulary[side].length, 1));
    const cache = new Map<string, HostTensor>();
    return (words: string[]): HostTensor => {
      const data = encodeIds(words);
      const key = data.join();
      if (cache.size > MAX_CACHE_ENTRIES) cache.clear();
      if (!cache.has(key))
        cache.set(
          key,
          run({ [side]: { data, shape: [data.length, 1] }, [`${side} lengths`]: { data: [data.length], shape: [1] } }),
        );
      return cache.get(key)!;
    };
  });
  const graph = new Graph({ fixed });
  const [left, right] = sideNames.map((side) => graph.input(side, 'float32', [1, 2 * sides[side].units]));
  const classify = createInterpreter(softmax(computeLogits(left, right)));
  const words = new Set(vocabulary.diagnosis);

  return {
    model,
    hasWord: (word) => words.has(word),
    bindSymptoms(symptoms) {
      const weights = { data: buildSymptomVector(model.symptomWeights, symptoms), shape: [1, categories.length] };
      const shared = { symptoms: encodeSymptoms(symptoms.flatMap(tokenisePhrase)), 'symptom weights': weights };
      return (diagnosis) => Array.from(classify({ ...shared, diagnosis: encodeDiagnosis(diagnosis) }).data);
    },
  };
}

let bundledClassifier: Classifier | undefined;

export function loadBundledPdcm(): Classifier {
  return (bundledClassifier ??= openPdcm(
    pdcmSchema.parse(JSON.parse(gunzipSync(readFileSync(BUNDLED_MODEL_PATH)).toString())),
  ));
}
