import type { Estimate } from '../../../shared/evaluation.ts';
import { type Similarity, nominalSimilarity } from './agreement-similarity.ts';
import type { PackedLists } from './agreement-lists.ts';
import { estimateUnseenFraction } from './intervals.ts';
import { computeStudentQuantile } from './significance.ts';

/** Each list has two or more answer indexes. `counts` is the number of documents with each list. */
export interface AnswerPatterns extends PackedLists {
  counts: number[];
}

/** A coefficient is null when the answers do not define it: fewer than two documents, or no variety at all. */
export interface AgreementCoefficients {
  documents: number;
  /** The fraction of answer pairs that are identical, from 0 to 1. */
  percentAgreement: Estimate | null;
  /** Null unless there are exactly two annotators. */
  cohenKappa: Estimate | null;
  /** For two annotators this is Scott's pi. */
  fleissKappa: Estimate | null;
  krippendorffAlpha: Estimate | null;
  /** With MASI weights this is what Gwet calls AC2. */
  gwetAc1: Estimate | null;
}

/** With `hasTwoAnnotators`, the first answer of every pattern must be from the same annotator. */
export function computeCoefficients(
  patterns: AnswerPatterns,
  categoryCount: number,
  similarity: Similarity,
  hasTwoAnnotators: boolean,
): AgreementCoefficients {
  const { documents, complete, fractions, pooled } = computeDistribution(patterns, categoryCount);
  const observed = computePairwiseMeans(patterns, similarity);
  const estimateCoefficient = (chances: Float64Array, byAnswer = false, agreed = observed): Estimate | null =>
    documents < 2 ? null : estimateChanceCorrected(patterns, documents, agreed, chances, byAnswer);

  const byChance = computePatternMeans(patterns, similarity.computeExpected(fractions, fractions));
  const identical = similarity === nominalSimilarity ? observed : computePairwiseMeans(patterns, nominalSimilarity);
  const percent = estimateCoefficient(new Float64Array(observed.length), false, identical);
  let cohenKappa = null;
  if (hasTwoAnnotators) {
    const [firsts, seconds] = [0, 1].map((annotator) =>
      computeAnnotatorFractions(annotator, patterns, categoryCount, documents),
    );
    cohenKappa = estimateCoefficient(
      computePatternMeans(
        patterns,
        similarity.computeExpected(firsts, seconds),
        similarity.computeExpected(seconds, firsts),
      ),
    );
  }
  return {
    documents,
    percentAgreement: percent && { ...percent, low: Math.max(percent.low, 0) },
    cohenKappa,
    fleissKappa: estimateCoefficient(byChance),
    krippendorffAlpha: estimateCoefficient(
      complete ? byChance : computePatternMeans(patterns, similarity.computeExpected(pooled, pooled)),
      true,
    ),
    gwetAc1: estimateCoefficient(computePatternMeans(patterns, computeGwetChances(fractions, similarity))),
  };
}

interface AnswerDistribution {
  documents: number;
  /** Every document has the same number of answers. */
  complete: boolean;
  /** Each answer's relative frequency, with documents weighted equally. `pooled` weights answers equally. */
  fractions: Float64Array;
  pooled: Float64Array;
}

function computeDistribution({ starts, items, counts }: AnswerPatterns, categoryCount: number): AnswerDistribution {
  const fractions = new Float64Array(categoryCount);
  const pooled = new Float64Array(categoryCount);
  let documents = 0;
  let answers = 0;
  let complete = true;
  for (let pattern = 0; pattern < counts.length; pattern++) {
    const size = starts[pattern + 1] - starts[pattern];
    complete &&= size === starts[1];
    documents += counts[pattern];
    answers += counts[pattern] * size;
    for (let index = starts[pattern]; index < starts[pattern + 1]; index++) {
      fractions[items[index]] += counts[pattern] / size;
      pooled[items[index]] += counts[pattern];
    }
  }
  for (let kind = 0; kind < categoryCount; kind++) {
    fractions[kind] &&= fractions[kind] / documents;
    pooled[kind] &&= pooled[kind] / answers;
  }
  return { documents, complete, fractions, pooled };
}

/** Each answer's relative frequency for `annotator`, which is 0 or 1. */
function computeAnnotatorFractions(
  annotator: number,
  { items, counts }: AnswerPatterns,
  categoryCount: number,
  documents: number,
): Float64Array {
  const fractions = new Float64Array(categoryCount);
  for (let index = 0; index < counts.length; index++) fractions[items[2 * index + annotator]] += counts[index];
  for (let kind = 0; kind < categoryCount; kind++) fractions[kind] /= documents;
  return fractions;
}

/** For each pattern, the mean of `values` over its answers. The first answer is looked up in `firstValues`. */
function computePatternMeans(
  { starts, items, counts }: AnswerPatterns,
  values: Float64Array,
  firstValues = values,
): Float64Array {
  const means = new Float64Array(counts.length);
  for (let pattern = 0; pattern < counts.length; pattern++) {
    let sum = firstValues[items[starts[pattern]]];
    for (let index = starts[pattern] + 1; index < starts[pattern + 1]; index++) sum += values[items[index]];
    means[pattern] = sum / (starts[pattern + 1] - starts[pattern]);
  }
  return means;
}

function computePairwiseMeans({ starts, items, counts }: AnswerPatterns, similarity: Similarity): Float64Array {
  const means = new Float64Array(counts.length);
  for (let pattern = 0; pattern < counts.length; pattern++) {
    const size = starts[pattern + 1] - starts[pattern];
    let sum = 0;
    for (let a = starts[pattern] + 1; a < starts[pattern + 1]; a++) {
      for (let b = starts[pattern]; b < a; b++) sum += similarity.compare(items[a], items[b]);
    }
    means[pattern] = (2 * sum) / (size * (size - 1));
  }
  return means;
}

/** Gwet's (1 − fraction) × T / (q (q − 1)), where T sums the similarity of all pairs of the q answers in use. */
function computeGwetChances(fractions: Float64Array, similarity: Similarity): Float64Array {
  const values = new Float64Array(fractions.length);
  let used = 0;
  for (let kind = 0; kind < fractions.length; kind++) used += Number(fractions[kind] > 0);
  if (used < 2) return values;
  for (let kind = 0; kind < fractions.length; kind++) values[kind] = fractions[kind] && 1 / used;
  const means = similarity.computeExpected(values, values);
  let scale = 0;
  for (let kind = 0; kind < fractions.length; kind++) scale += means[kind] / (used - 1);
  for (let kind = 0; kind < fractions.length; kind++) values[kind] = scale * (1 - fractions[kind]);
  return values;
}

/**
 * Each coefficient is (observed − chance) / (1 − chance), from those two by pattern. `byAnswer` is Krippendorff's way:
 * a document weighs by its answers, and chance pairs are drawn without replacement. The interval is Gwet's: each
 * document's influence on the coefficient gives the variance in one pass.
 */
function estimateChanceCorrected(
  { starts, counts }: AnswerPatterns,
  documents: number,
  observed: Float64Array,
  chances: Float64Array,
  byAnswer: boolean,
): Estimate | null {
  let total = 0;
  let agreed = 0;
  let expected = 0;
  for (let index = 0; index < counts.length; index++) {
    const weight = counts[index] * (byAnswer ? starts[index + 1] - starts[index] : 1);
    total += weight;
    agreed += weight * observed[index];
    expected += weight * chances[index];
  }
  agreed /= total;
  expected /= total;
  const denominator = (1 - expected) * (byAnswer ? total / (total - 1) : 1);
  if (denominator < 1e-9) return null;
  const disagreed = 1 - agreed;
  const value = 1 - disagreed / denominator;

  let squares = 0;
  for (let index = 0; index < counts.length; index++) {
    const weight = byAnswer ? ((starts[index + 1] - starts[index]) * documents) / total : 1;
    const influence = weight * (observed[index] - agreed - 2 * (1 - value) * (chances[index] - expected));
    squares += counts[index] * influence * influence;
  }
  const margin =
    (computeStudentQuantile(documents - 1) * Math.sqrt(squares / (documents * (documents - 1)))) / denominator;

  // With no disagreement the variance is 0, so allow for unseen documents. A rare label's denominator grows with them.
  const unseen = estimateUnseenFraction(documents);
  const added = unseen * Math.max(1 - 2 * denominator, 0);
  const low = Math.min(value - margin, 1 - (disagreed + unseen * agreed) / (denominator + added));
  const high = Math.max(value + margin, 1 - (disagreed * (1 - unseen)) / (denominator + 2 * added));
  return { value, low: Math.max(low, Math.min(value, -1)), high: Math.min(high, 1) };
}
