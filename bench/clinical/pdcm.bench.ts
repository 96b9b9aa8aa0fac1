import { categories } from '../../src/main/clinical/padua/pdcm/categories.ts';
import { evaluatePdcm, fitPdcm } from '../../src/main/clinical/padua/pdcm/fit.ts';
import {
  planPretraining,
  type SymptomData,
  buildSymptomSource,
} from '../../src/main/clinical/padua/pdcm/pretraining.ts';
import {
  type PdcmExample,
  createTrainingExample,
  hashCodeToFraction,
  readTerms,
  addUncertainVariants,
} from '../../src/main/clinical/padua/pdcm/terms.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { readDiseaseTables } from './padua-support.ts';
import { type Bench, computeF1, computeMean } from '../support/harness.ts';

const HELD_OUT = 0.2;

function computeMacroF1(examples: PdcmExample[], result: string[]) {
  return computeMean(
    categories.map((each) =>
      computeF1(examples.map(({ category }, index) => ({ gold: category === each, found: result[index] === each }))),
    ),
  );
}

export default async function ({ data, report }: Bench) {
  const { training = [], held = [] } = Object.groupBy(readTerms(), (term) =>
    hashCodeToFraction(term) < 1 - HELD_OUT ? 'training' : 'held',
  );
  // A wording that two codes share has no single expected code.
  const trained = new Set(training.map(({ words }) => words.join(' ')));
  const plain = held.filter(({ official, words }) => official && !trained.has(words.join(' ')));
  const terms = addUncertainVariants(plain, createSeededRandom(2));
  for (const [category, own] of Map.groupBy(plain, (term) => term.category))
    report(`held-out terms, ${category}`, own.length);

  const all = buildSymptomSource(readDiseaseTables(data));
  const unweighted = Object.fromEntries(Object.keys(all.weights).map((symptom) => [symptom, categories.map(() => 0)]));
  const variants: [string, SymptomData, boolean][] = [
    ['diagnosis only', { weights: {}, sampleSymptoms: () => [] }, true],
    ['with symptoms', { ...all, weights: unweighted }, true],
    ['with symptoms and their weights', all, true],
    ['the same without the uncertain wording', all, false],
  ];
  for (const [name, symptoms, uncertain] of variants) {
    const { model } = await fitPdcm(...planPretraining(training, symptoms, { uncertain }));
    const random = createSeededRandom(3);
    const examples = terms.map((term) => createTrainingExample(term, terms, symptoms.sampleSymptoms, random));
    const { probabilities } = await evaluatePdcm(model, examples);
    const result = probabilities.map((chances) => categories[chances.indexOf(Math.max(...chances))]);
    report(
      `${name}, macro-F1`,
      computeMacroF1(examples, result),
      symptoms === all && uncertain ? { atLeast: 0.9 } : {},
    );
    report(
      `${name}, uncertain wordings turned down`,
      computeMean(result.slice(plain.length).map((one) => Number(one === 'other'))),
    );
  }
}
