import { type Suggestion, toPrediction } from '../../../shared/suggestion.ts';
import type { Loop, LoopSetup } from '../loop.ts';
import type { PredictionSubject, Predictor } from './predictor.ts';

/** Predicts with the current state of `loop`. `hasRow` returns whether a row has been added to it. */
export function createLoopPredictor(
  loop: Loop,
  { rules, vectorSize }: Pick<LoopSetup, 'rules' | 'vectorSize'>,
  hasRow: (row: number) => boolean,
): Predictor {
  function suggestOne({ row, readNote }: PredictionSubject): Suggestion {
    const note = readNote();
    if (row === undefined) return loop.suggest(note);
    // A subject that was imported after the loop started may not be embedded yet.
    if (vectorSize > 0 && !note.vector) return rules.apply(note);
    return loop.suggest(note, hasRow(row) ? row : undefined);
  }

  return {
    predict: async (subjects) =>
      subjects.map(({ row, readNote }) => {
        if (row !== undefined) return loop.predict(row);
        const note = readNote();
        return toPrediction(loop.predictNote?.(note) ?? loop.suggest(note));
      }),
    suggest: async (subjects) => subjects.map(suggestOne),
  };
}
