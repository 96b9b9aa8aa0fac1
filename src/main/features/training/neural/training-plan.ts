import { NONE } from '../../../../shared/evaluation.ts';
import { shuffleInPlace } from '../../../../shared/random.ts';
import type { TrainingPlan } from '../../../ml/neural/fit.ts';
import type { NetworkDesign, TokenisedExample } from '../../../ml/neural/network.ts';
import { type TextExample, createExampleTokenizer, createSchedule } from '../../../ml/neural/train.ts';
import type { Connection } from '../../../storage/connection.ts';
import { readSubject } from '../../../storage/documents.ts';
import type { LabelledRow } from '../../../storage/training.ts';
import type { TrainingRun } from './runs.ts';

/** The loss weight of a pre-label, where a decision has 1. */
const WEAK_WEIGHT = 0.3;
/**
 * For a run that continues another: its epochs, its learning rate factor, and the old documents replayed for each new
 * one.
 */
const CONTINUATION = { epochs: 3, rate: 0.3, replay: 8, minReplay: 200 };

export type DocumentSplits = Record<'training' | 'weak' | 'validation', LabelledRow[]>;

export function createExampleReader(
  project: Connection,
  classes: string[],
  multi: boolean,
): (document: LabelledRow) => TextExample {
  const classIndices = new Map(classes.map((id, index) => [id, index]));
  return ({ row, labels }) => ({
    text: readSubject(project, row).text,
    classes: (labels.length || multi ? labels : [NONE]).flatMap((id) => classIndices.get(id) ?? []),
  });
}

/**
 * Each epoch has all the documents or, if the run has `news`, those rows and a sample of the others. Texts are read
 * lazily.
 */
export function buildTrainingPlan(
  design: NetworkDesign,
  { training, weak, validation }: DocumentSplits,
  readExample: (document: LabelledRow) => TextExample,
  { news: newRows, began: initialCount }: TrainingRun,
): TrainingPlan {
  const tokenise = createExampleTokenizer(design);
  const weakDocuments = new Set(weak);
  const cache = new Map<LabelledRow, TokenisedExample>();
  const getExample = (document: LabelledRow): TokenisedExample => {
    return cache.getOrInsertComputed(document, () =>
      tokenise({ ...readExample(document), weight: weakDocuments.has(document) ? WEAK_WEIGHT : 1 }),
    );
  };
  const all = [...training, ...weak];
  const schedule = createSchedule(design, initialCount);
  const fullPlan = { schedule, getExamples: () => all.map(getExample), validation: validation.map(getExample) };
  if (!newRows) return fullPlan;

  const rows = new Set(newRows);
  const { added = [], old = [] } = Object.groupBy(all, ({ row }) => (rows.has(row) ? 'added' : 'old'));
  const replayed = Math.max(CONTINUATION.minReplay, CONTINUATION.replay * added.length);
  return {
    ...fullPlan,
    schedule: {
      ...schedule,
      epochs: Math.min(schedule.epochs, CONTINUATION.epochs),
      rate: CONTINUATION.rate * schedule.rate,
    },
    getExamples: (random) => [...added, ...shuffleInPlace([...old], random).slice(0, replayed)].map(getExample),
  };
}
