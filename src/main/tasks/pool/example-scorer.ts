import { hashText } from '../../storage/batches.ts';
import type { Example, Note } from '../loop.ts';
import { toPredictionSubjects } from '../predictors/predictor.ts';
import type { TrainedPredictor } from '../predictors/trained-predictor.ts';

/** Enough to fit the few weights that the reranker has for a network's scores. */
const MAX_SCORED_EXAMPLES = 300;

/** Returns `examples`, some of them with `modelScores`. */
export type ExampleScorer = (examples: Example[]) => Promise<Example[]>;

/**
 * Adds the scores of `network` to the last examples that it was not trained on, from which the loop fits the network's
 * weight. Its scores on its own training texts are overconfident.
 */
export function createExampleScorer(network: TrainedPredictor, readNote: (row: number) => Note): ExampleScorer {
  const isHeldOutByRow = new Map<number, boolean>();
  let scoresByRow = new Map<number, Example['modelScores']>();

  function isHeldOut(row: number): boolean {
    return isHeldOutByRow.getOrInsertComputed(row, () => !network.trainingTextHashes.has(hashText(readNote(row).text)));
  }

  return async (examples) => {
    const lastFirst = examples.map(({ row }) => row).reverse();
    const rows = [...lastFirst.values().filter(isHeldOut).take(MAX_SCORED_EXAMPLES)];
    const unscoredRows = rows.filter((row) => !scoresByRow.has(row));
    const predictions = await network.predict(toPredictionSubjects(unscoredRows.map(readNote)));
    scoresByRow = new Map(
      rows.map((row) => [row, scoresByRow.get(row) ?? predictions[unscoredRows.indexOf(row)].scores]),
    );
    return examples.map((example) => ({ ...example, modelScores: scoresByRow.get(example.row) }));
  };
}
