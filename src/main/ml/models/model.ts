import { NONE } from '../../../shared/evaluation.ts';
import type { ModelCard } from '../../../shared/models.ts';
import type { Evidence, Prediction } from '../../../shared/suggestion.ts';
import { openVectoriser, type VectoriserData } from '../features/vectoriser.ts';
import { getLearner } from '../learners/registry.ts';
import { type Calibration, computeProbabilities } from './calibration.ts';
import { getEffectiveParameters, type ModelConfig } from './model-config.ts';

export interface DecisionRule {
  multi: boolean;
  /** In a multi-label task, the minimum probability of a suggested label. */
  threshold: number;
}

/** One fitted learner. */
export interface EnsembleMember {
  recipe: ModelConfig;
  vectoriser: VectoriserData;
  state: unknown;
}

/** One learner or a blend of several, fitted and calibrated. It is plain data. */
export interface ClassicModel extends Calibration, DecisionRule {
  /** The label id of each class. */
  classes: string[];
  members: EnsembleMember[];
}

export interface LoadedModel {
  predict(text: string): Prediction;
  /** Texts × classes. */
  computeProbabilities(texts: string[]): Float64Array;
  /** Returns the spans of `text` that contribute most to each of `labels`. */
  explain(text: string, labels: string[]): Evidence[];
}

const MAX_EVIDENCE_TERMS = 8;
const MIN_EVIDENCE_WEIGHT = 0.12;

/** Returns up to `maxCount` terms of highest positive contribution. `weight` is relative to the highest. */
export function selectTopTerms<Term extends { contribution: number }>(
  terms: Term[],
  maxCount: number,
  minWeight: number,
): (Term & { weight: number })[] {
  const top = terms
    .filter(({ contribution }) => contribution > 0)
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, maxCount);
  return top
    .map((term) => ({ ...term, weight: term.contribution / top[0].contribution }))
    .filter(({ weight }) => weight >= minWeight);
}

/** Returns the predicted classes of each row of `probabilities` (rows × classes). */
export function selectClasses(
  probabilities: Float64Array,
  classes: number,
  { multi, threshold }: DecisionRule,
): number[][] {
  const predictions: number[][] = [];
  for (let offset = 0; offset < probabilities.length; offset += classes) {
    const selected: number[] = multi ? [] : [0];
    for (let label = 0; label < classes; label++) {
      if (multi && probabilities[offset + label] >= threshold) selected.push(label);
      if (!multi && probabilities[offset + label] > probabilities[offset + selected[0]]) selected[0] = label;
    }
    predictions.push(selected);
  }
  return predictions;
}

/** Returns a prediction for each row, from each member's `margins`. */
export function predictFromMargins(
  margins: Float64Array[],
  blend: Calibration & DecisionRule,
  classes: string[],
): Prediction[] {
  return predictFromProbabilities(computeProbabilities(margins, blend, blend.multi), blend, classes);
}

/** Returns a prediction for each row of `probabilities` (rows × classes). */
export function predictFromProbabilities(
  probabilities: Float64Array,
  decisionRule: DecisionRule,
  classes: string[],
): Prediction[] {
  return selectClasses(probabilities, classes.length, decisionRule).map((selected, row) => ({
    labels: selected.map((label) => classes[label]).filter((id) => id !== NONE),
    scores: Object.fromEntries(
      classes.flatMap((id, label) => (id === NONE ? [] : [[id, probabilities[row * classes.length + label]]])),
    ),
  }));
}

export function describeMembers({ members }: ClassicModel): ModelCard['members'] {
  return members.map(({ recipe: config, vectoriser }) => ({
    title: getLearner(config.learner).title,
    parameters: getEffectiveParameters(config),
    terms: vectoriser.terms.length,
  }));
}

export function openModel(model: ClassicModel): LoadedModel {
  const { classes, slopes } = model;
  const members = model.members.map(({ recipe: config, vectoriser, state }) => ({
    learner: getLearner(config.learner),
    vectoriser: openVectoriser(vectoriser),
    terms: vectoriser.terms,
    state,
  }));

  function findEvidence(text: string, label: string): Evidence[] {
    const termsByName = new Map<string, { contribution: number; ends: Map<number, number> }>();
    members.forEach(({ learner, vectoriser, terms, state }, member) => {
      const x = vectoriser.transform([text]);
      learner.computeContributions(state, x, classes.indexOf(label)).forEach((contribution, index) => {
        const term = termsByName.get(terms[x.indices[index]]) ?? { contribution: 0, ends: new Map() };
        term.contribution += slopes[member] * contribution;
        termsByName.set(terms[x.indices[index]], term);
      });
      for (const { column, start, end } of vectoriser.locateTerms(text))
        termsByName.get(terms[column])!.ends.set(start, end);
    });
    // One span per start offset, although a word, its affixes and the bigram that it begins may all contribute.
    const evidenceByStart = new Map<number, Evidence>();
    for (const { ends, weight } of selectTopTerms(
      [...termsByName.values()],
      MAX_EVIDENCE_TERMS,
      MIN_EVIDENCE_WEIGHT,
    ).reverse()) {
      for (const [start, end] of ends) evidenceByStart.set(start, { label, start, end, status: 'present', weight });
    }
    return [...evidenceByStart.values()];
  }

  const computeMargins = (texts: string[]): Float64Array[] =>
    members.map(({ learner, vectoriser, state }) => learner.computeMargins(state, vectoriser.transform(texts)));

  return {
    predict: (text) => predictFromMargins(computeMargins([text]), model, classes)[0],
    computeProbabilities: (texts) => computeProbabilities(computeMargins(texts), model, model.multi),
    explain: (text, labels) =>
      labels
        .filter((label) => classes.includes(label))
        .flatMap((label) => findEvidence(text, label))
        .sort((a, b) => a.start - b.start),
  };
}
