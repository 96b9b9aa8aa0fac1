import type { Component } from 'svelte';
import type { Answer } from '../../shared/answer.ts';
import type { Evidence, Prediction } from '../../shared/suggestion.ts';
import type { Task } from '../../shared/task.ts';
import type { OpenDocument } from '../api.ts';
import type { ModelJobState } from '../screens/models/job-state.svelte.ts';
import type { AdjudicationState } from '../screens/team/adjudication/adjudicating.svelte.ts';

export interface SummaryProps {
  answer: Pick<Answer, 'labels' | 'value'>;
  /** The maximum number of labels to show. */
  maxCount?: number;
}

export interface AnswerCardProps {
  answer: Answer;
  /** Every annotator's answer for the document, including `answer`. */
  answers: Answer[];
}

export interface AdjudicationProps {
  adjudicating: AdjudicationState;
  /** The document's date. */
  date: string | null;
}

export interface LabelFilterProps {
  title: string;
  /** The text for no filter. */
  placeholder: string;
  labelId: string | undefined;
  onchange: (labelId: string | undefined) => void;
}

/** Everything in the window that depends on the shape of a question's answers. */
export interface QuestionPanel {
  /** Shown beside the open document. It saves through `getLabelling()`, and is mounted again for each document. */
  Editor: Component<{ document: OpenDocument }>;
  isEditorWide: boolean;

  /** An answer on one line, in list rows and histories. */
  Summary: Component<SummaryProps>;
  /** A prediction in a row of the queue. */
  QueueSummary: Component<{ prediction: Prediction }>;
  /** A prediction in the notice of a newer suggestion. */
  NoticeSummary: Component<{ prediction: Prediction }>;
  getLabelTitle(task: Task, labelId: string): string;
  /** The badge after the highlighted words of `evidence`. */
  getEvidenceBadge(evidence: Evidence): string | undefined;
  /** What a history lists of `answer` besides its summary and evidence. */
  describeDetails(answer: Answer): string | undefined;

  /** Saves the gold answer with `adjudicating.decide`. */
  Adjudication: Component<AdjudicationProps>;
  /** One annotator's answer during adjudication. */
  AnswerCard: Component<AnswerCardProps>;
  /** The spans of `answer` that are quoted under its card. */
  selectCardEvidence(answer: Answer, answers: Answer[]): Answer['evidence'];
  /** Explains how agreement compares answers, unless that is by equality. */
  agreementNote: string | undefined;

  /** Filters the Documents screen by a label. */
  LabelFilter: Component<LabelFilterProps>;
  /** The sections of Settings before the blind sample's, and those after the encoder's. */
  labelSettings: Component[];
  learnerSettings: Component[];
  /** The top of the Models screen. */
  TrainingForm: Component<{ jobState: ModelJobState }>;
  /** The built-in model's entry in the "Trained" column. */
  builtInModelNote: string;
}
