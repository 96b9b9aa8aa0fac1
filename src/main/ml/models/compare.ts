import type { Estimate } from '../../../shared/evaluation.ts';
import type { SplitResult, LearnerSummary } from '../../../shared/models.ts';
import { estimateProportion } from '../metrics/intervals.ts';
import { computePointMetrics } from '../metrics/point-metrics.ts';
import { applyHolmCorrection, estimateMeanOverSplits } from '../metrics/significance.ts';
import { type IndexSplit, createStratifiedSplit } from '../metrics/splits.ts';
import { type LearnerName, getLearner } from '../learners/registry.ts';
import { computeProbabilities } from './calibration.ts';
import { type Corpus, requireEnoughExamples, buildTargets } from './corpus.ts';
import { selectClasses } from './model.ts';
import { fitMembers, createSubtaskContext, type TrainingContext } from './train.ts';
import { searchGrid } from './tune.ts';

const SPLIT_COUNT = 5;
const TEST_FRACTION = 0.1;

async function evaluateSplit(
  corpus: Corpus,
  { train, test }: IndexSplit,
  learner: LearnerName,
  context: TrainingContext,
): Promise<SplitResult> {
  const [{ parameters, blend }] = await searchGrid(corpus, train, learner, context);
  const [{ inputs, state }] = fitMembers(corpus, train, blend, context.seed);
  const probabilities = computeProbabilities(
    [getLearner(learner).computeMargins(state, inputs.transformRows(test))],
    blend,
    corpus.multi,
  );
  const predictions = selectClasses(probabilities, corpus.classes.length, blend);
  const { accuracy, microF1, macroF1 } = computePointMetrics(buildTargets(corpus, test).labels, predictions);
  return { parameters, accuracy, microF1, macroF1 };
}

/** Five stratified 90/10 splits, with tuning inside each. Best macro-F1 first. */
export async function compareLearnersOnCorpus(
  corpus: Corpus,
  learners: LearnerName[],
  context: TrainingContext,
): Promise<LearnerSummary[]> {
  requireEnoughExamples(corpus, 1 / TEST_FRACTION, 'Comparing learners');
  const splits = Array.from({ length: SPLIT_COUNT }, (_, index) =>
    createStratifiedSplit(corpus.items, TEST_FRACTION, context.seed * SPLIT_COUNT + index),
  );
  const estimateMean = (scores: number[]): Estimate & { p: number } =>
    estimateMeanOverSplits(scores, TEST_FRACTION / (1 - TEST_FRACTION));
  const testGroupCount = new Set(splits.flatMap(({ test }) => test.map((row) => corpus.items[row].group))).size;
  const estimateScore = (scores: number[]): Estimate => {
    const { value, low, high } = estimateMean(scores);
    // Small splits can agree by chance, so the interval is at least as wide as the binomial one for the test groups.
    const binomial = estimateProportion(value * testGroupCount, testGroupCount);
    return { value, low: Math.max(0, Math.min(low, binomial.low)), high: Math.min(1, Math.max(high, binomial.high)) };
  };

  const results: Omit<LearnerSummary, 'behind'>[] = [];
  for (const learner of learners) {
    const learnerContext = createSubtaskContext(context, results.length, learners.length);
    const outcomes: SplitResult[] = [];
    for (const split of splits)
      outcomes.push(
        await evaluateSplit(corpus, split, learner, createSubtaskContext(learnerContext, outcomes.length, SPLIT_COUNT)),
      );
    results.push({
      learner,
      title: getLearner(learner).title,
      macroF1: estimateScore(outcomes.map(({ macroF1 }) => macroF1)),
      microF1: estimateScore(outcomes.map(({ microF1 }) => microF1)),
      accuracy: estimateScore(outcomes.map(({ accuracy }) => accuracy)),
      splits: outcomes,
    });
  }
  results.sort((a, b) => b.macroF1.value - a.macroF1.value);

  // The best learner was selected by these scores, so the Holm correction covers all pairs, not only those with it.
  const pairs = results.flatMap((better, rank) =>
    results
      .slice(rank + 1)
      .map((other) => estimateMean(other.splits.map(({ macroF1 }, index) => better.splits[index].macroF1 - macroF1))),
  );
  const corrected = applyHolmCorrection(pairs.map(({ p }) => p));
  return results.map((result, rank) => ({
    ...result,
    behind: rank ? { ...pairs[rank - 1], p: corrected[rank - 1] } : null,
  }));
}
