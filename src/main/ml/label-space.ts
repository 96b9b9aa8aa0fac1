import type { Label } from '../../shared/task.ts';

/** What learners and metrics need to know of a task's labels. */
export interface LabelSpace {
  labels: Label[];
  /** Whether a document has at most one label. */
  isExclusive: boolean;
  /** Whether documents may have labels that `labels` does not list, such as codes. */
  isOpen?: boolean;
  /** Derives a risk class from a document's labels. Evaluation then reports its sensitivity and specificity. */
  isHighRisk?(labels: readonly string[]): boolean;
}
