import type { MentionStatus, Span } from '../../../shared/suggestion.ts';

/** A span of a note that matches a code. */
export interface Mention extends Span {
  /** The most specific code that the text supports. It is billable unless it is a header with no default child. */
  code: string;
  title: string;
  /** 1 − Levenshtein distance / longer length, over the whole term after aligning its words with the note's. */
  similarity: number;
  status: MentionStatus;
  /**
   * Why the mention does not count. A `present` mention has a reason if it should not be coded, for example as a
   * symptom of a diagnosis in the same note.
   */
  reason?: string;
}

export interface Matcher {
  /** Returns every mention in `text`, of any status, sorted by offset. */
  match(text: string): Mention[];
}
