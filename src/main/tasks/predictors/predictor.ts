import type { Prediction, Suggestion } from '../../../shared/suggestion.ts';
import type { Note } from '../loop.ts';

export interface PredictionSubject {
  /** The subject's row, or undefined for a note from outside the project. */
  row?: number;
  /** Lazy, because a loop predicts for a row without reading its text. */
  readNote(): Note;
}

/** Maps a batch of subjects to one result each, in the same order. A network is fastest on large batches. */
export interface Predictor {
  /** The labels and scores that `suggest` would return. It may omit the source and evidence, and is usually cheaper. */
  predict(subjects: PredictionSubject[]): Promise<Prediction[]>;
  suggest(subjects: PredictionSubject[]): Promise<Suggestion[]>;
}

export function toPredictionSubjects(notes: Note[]): PredictionSubject[] {
  return notes.map((note) => ({ readNote: () => note }));
}
