import type { Strategy } from '../../../shared/strategies.ts';

/** A document as a strategy sees it. Labels are indices into the task's labels. */
export interface QueueCandidate {
  /** Whether the labels are mutually exclusive. */
  isExclusive: boolean;
  getProbabilities(): Float32Array;
  /** The probabilities without the rule features. */
  getTextProbabilities(): Float32Array;
  ruleOutputs: number[];
  /** The labels that the model was trained on, if the document has a decision. */
  decidedOutputs: number[] | undefined;
}

export type ModelStrategy = Exclude<Strategy, 'random' | 'oldest'>;

/** The priority of a document under each strategy, from 0 (last) to 1 (first). */
export const priorityFunctions: Record<ModelStrategy, (candidate: QueueCandidate) => number> = {
  uncertainty({ getProbabilities, isExclusive }) {
    const scores = getProbabilities();
    if (!isExclusive)
      return 1 - scores.reduce((confidence, probability) => confidence * Math.max(probability, 1 - probability), 1);
    let first = 0;
    let second = 0;
    for (const probability of scores) {
      second = Math.max(second, Math.min(first, probability));
      first = Math.max(first, probability);
    }
    return 1 - first + second;
  },
  likeliest: ({ getProbabilities }) => getProbabilities()[0],
  disagreement: ({ getTextProbabilities, ruleOutputs, isExclusive }) =>
    ruleOutputs.length ? computeDisagreement(getTextProbabilities(), ruleOutputs, isExclusive) : 0,
  mistakes: ({ getProbabilities, decidedOutputs, isExclusive }) =>
    decidedOutputs ? computeDisagreement(getProbabilities(), decidedOutputs, isExclusive) : 0,
};

/** Exceeds 0.5 if the prediction from `scores` differs from `labels`. */
function computeDisagreement(scores: Float32Array, labels: number[], isExclusive: boolean): number {
  if (!isExclusive)
    return Math.max(...scores.map((probability, label) => (labels.includes(label) ? 1 - probability : probability)));
  const best = Math.max(...scores.map((probability, label) => (label === labels[0] ? 0 : probability)));
  return (1 + best - scores[labels[0]]) / 2;
}
