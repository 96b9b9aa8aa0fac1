import { UserError } from '../../shared/errors.ts';
import type { Progress } from '../../shared/progress.ts';
import { createSeededRandom, shuffleInPlace } from '../../shared/random.ts';
import type { CurvePoint, Simulation } from '../../shared/simulation.ts';
import type { Suggestion } from '../../shared/suggestion.ts';
import type { Task } from '../../shared/task.ts';
import { computePointMetrics } from '../ml/metrics/point-metrics.ts';
import { createLoop } from './create-loop.ts';
import type { Example, Loop, Note, Rules } from './loop.ts';
import { createRules } from './rules.ts';
import { getQuestionType } from './question-types/index.ts';

const DEFAULT_BUDGET = 400;
/** The queue is ranked after every decision up to this count, and then whenever the count grows by 0.5%. */
const MAX_SINGLE_STEP_DECISIONS = 1000;
const MAX_SCORED_DOCUMENTS = 5000;

export interface SimulatedDocument extends Note {
  id: string;
  /** Label ids. A document without them is in the pool, but is never queued. */
  labels: string[] | null;
}

export interface SimulationInput {
  /** Its settings give the strategy and the seed. */
  task: Task;
  pool: SimulatedDocument[];
  test?: SimulatedDocument[];
  budget?: number;
}

/** Simulates an annotator who gives the gold labels, with the loop that the window uses. Yields between steps. */
export function* simulateLabelling({
  task,
  test,
  budget,
  ...input
}: SimulationInput): Generator<Progress, Omit<Simulation, 'notices'>> {
  const { strategy, seed } = task.settings;
  if (strategy === 'mistakes')
    throw new UserError('The queue of probable mistakes asks about no new document. Choose another.');
  // Files are often sorted by label, and tie-breaking must not leak that order.
  const pool = shuffleInPlace([...input.pool], createSeededRandom(seed));
  const loop = yield* startLoop(task, pool);

  const labelledRows = [...pool.keys()].filter((row) => pool[row].labels);
  const isScreening = getQuestionType(task).traits.hasRecallTest;
  const isIncluded = (row: number): boolean => pool[row].labels![0] === task.labels[0].id;
  const initialRows = isScreening
    ? [labelledRows.find(isIncluded), labelledRows.find((row) => !isIncluded(row))].filter((row) => row !== undefined)
    : [];
  if (isScreening && initialRows.length < 2)
    throw new UserError('Screening needs at least one included and one excluded record.');

  let pendingRows = Int32Array.from(labelledRows).filter((row) => !initialRows.includes(row));
  if (strategy === 'oldest') {
    const fileIndexes = new Map(input.pool.map((document, index) => [document, index]));
    const getDate = (row: number): string => pool[row].date ?? '9';
    pendingRows.sort(
      (a, b) => getDate(a).localeCompare(getDate(b)) || fileIndexes.get(pool[a])! - fileIndexes.get(pool[b])!,
    );
  }
  const total = Math.min(pendingRows.length, budget ?? (isScreening ? Infinity : DEFAULT_BUDGET));
  const positiveCount = isScreening ? pendingRows.filter(isIncluded).length : 0;
  const queriedRows: number[] = [];
  const curve: CurvePoint[] = [];
  const isModelFree = strategy === 'random' || strategy === 'oldest';

  for (let checkpoint = 0, learnedCount = 0; ;) {
    const progress = { step: 'Replaying decisions', done: queriedRows.length, total };
    const decided = [...initialRows, ...queriedRows];
    const upserted = decided
      .slice(learnedCount)
      .map((row): Example => ({ row, answer: { labels: pool[row].labels!, evidence: [] } }));
    loop.learn({ upserted, removedRows: [] });
    learnedCount = decided.length;
    do yield progress;
    while (loop.runStep());

    if (queriedRows.length === checkpoint) {
      const scores = test ? scoreTest(loop, test) : scoreFile(loop, pool, labelledRows, new Set(decided));
      curve.push({
        labels: queriedRows.length,
        ...scores,
        ...(positiveCount && { recall: queriedRows.filter(isIncluded).length / positiveCount }),
      });
      if (checkpoint === total) break;
      checkpoint = Math.min(total, getNextCheckpoint(checkpoint));
    }
    const remainingCount = checkpoint - queriedRows.length;
    const count =
      queriedRows.length < MAX_SINGLE_STEP_DECISIONS
        ? 1
        : Math.min(remainingCount, Math.ceil(queriedRows.length / 200));
    const rows = isModelFree
      ? [...pendingRows.subarray(0, remainingCount)]
      : loop.rankRows({ strategy, count, candidates: pendingRows });
    queriedRows.push(...rows);
    const queried = new Set(rows);
    pendingRows = pendingRows.filter((row) => !queried.has(row));
  }

  const getId = (row: number): string => pool[row].id;
  return {
    task: task.template,
    strategy,
    seed,
    start: initialRows.map(getId),
    order: queriedRows.map(getId),
    curve,
    measuredOn: test ? 'test' : 'file',
    ...(curve.at(-1)!.recall === 1 && {
      loss: computeScreeningLoss(queriedRows.map(isIncluded), labelledRows.length - initialRows.length),
    }),
  };
}

/** The fraction of (included, excluded) pairs in the wrong order. `inclusions` may stop after the last included record. */
export function computeScreeningLoss(inclusions: boolean[], recordCount: number): number {
  let [includedCount, excludedCount, inversionCount] = [0, 0, 0];
  for (const isIncluded of inclusions) {
    if (isIncluded) [includedCount, inversionCount] = [includedCount + 1, inversionCount + excludedCount];
    else excludedCount++;
  }
  return inversionCount && inversionCount / (includedCount * (recordCount - includedCount));
}

function getNextCheckpoint(labels: number): number {
  if (labels < 100) return labels + 10;
  return labels + (labels < 500 ? 50 : 10 ** Math.floor(Math.log10(labels)) / (labels < 1000 ? 1 : 2));
}

/** Test notes are scored at every checkpoint, and the rules' result never changes. */
function memoizeRules(rules: Rules): Rules {
  const answers = new WeakMap<Note, Suggestion>();
  return { ...rules, apply: (note) => answers.getOrInsertComputed(note, () => rules.apply(note)) };
}

function* startLoop(task: Task, pool: SimulatedDocument[]): Generator<Progress, Loop> {
  const rules = createRules(task);
  const vectorSize = pool[0].vector?.length ?? 0;
  const loop = createLoop({ task, rules: memoizeRules(rules), readNote: (row) => pool[row], vectorSize });
  for (const [row, note] of pool.entries()) {
    const prelabel = rules.assignsLabels ? rules.apply(note) : null;
    loop.addDocuments([{ row, prelabel: prelabel && { labels: prelabel.labels, scores: prelabel.scores } }]);
    if (prelabel) yield { step: 'Pre-labelling', done: row, total: pool.length };
  }
  while (loop.runStep()) yield { step: 'Reading the documents' };
  return loop;
}

type CurveScores = Omit<CurvePoint, 'labels'>;

function computeScores(documents: SimulatedDocument[], answers: string[][]): CurveScores {
  const { accuracy, microF1, macroF1 } = computePointMetrics(
    documents.map(({ labels }) => labels!),
    answers,
  );
  return { accuracy, microF1, macroF1 };
}

function scoreTest(loop: Loop, test: SimulatedDocument[]): CurveScores {
  return computeScores(
    test,
    test.map((note) => (loop.predictNote?.(note) ?? loop.suggest(note)).labels),
  );
}

function scoreFile(loop: Loop, pool: SimulatedDocument[], labelledRows: number[], decided: Set<number>): CurveScores {
  const rows = labelledRows.slice(0, MAX_SCORED_DOCUMENTS);
  return computeScores(
    rows.map((row) => pool[row]),
    rows.map((row) => (decided.has(row) ? pool[row].labels! : loop.predict(row).labels)),
  );
}
