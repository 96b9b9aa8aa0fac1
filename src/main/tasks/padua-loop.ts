import { computeHighRiskProbability, computePaduaScore } from '../../shared/padua.ts';
import { CodePool } from './code-pool.ts';
import { ExampleSet } from './example-set.ts';
import type { Loop, LoopSetup } from './loop.ts';

/** The loop of a Padua task. Its suggestions are the rules': decisions affect the model only through fine-tuning. */
export function createPaduaLoop({ rules }: LoopSetup): Loop {
  const examples = new ExampleSet();
  const pool = new CodePool((prediction) => {
    const highRiskProbability = computeHighRiskProbability(prediction.scores);
    // Notes whose undocumented items could change the risk class come first. Ties go to the more uncertain.
    return {
      uncertainty:
        Number(computePaduaScore(prediction).couldChange) + Math.min(highRiskProbability, 1 - highRiskProbability),
      likeliest: highRiskProbability,
      disagreement: 0,
    };
  });
  return {
    addDocuments(documents) {
      for (const { row, prelabel } of documents) pool.add(row, prelabel, false);
    },
    runStep: () => false,
    learn: (changes) => examples.apply(changes),
    rankRows: ({ strategy, count, candidates }) => pool.rankRows(strategy, candidates, count, examples),
    predict: (row) => pool.getPrediction(row),
    suggest: (note) => rules.apply(note),
  };
}
