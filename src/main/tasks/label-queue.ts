import { type DiversityCandidate, selectRepresentatives } from '../ml/strategies/diversity.ts';
import { type ModelStrategy, priorityFunctions, type QueueCandidate } from '../ml/strategies/strategies.ts';
import type { LabelModel } from './label-model.ts';
import type { QueueRequest } from './loop.ts';

/** In features × weights, the unit of the learner's `cost`. */
const RANKING_BUDGET = 30e6;
/** Of the documents whose features are not in memory, this many are read for each ranking. */
const MAX_UNCACHED_READS = 150;
const TOP_ENTRY_COUNT = 150;
/** The head of the uncertainty queue is selected to represent this many candidates, given this many examples. */
const DIVERSITY = { headSize: 20, candidateCount: 200, exampleCount: 200 };
/** Below this many examples, diversity candidates come from the whole pool. Then they narrow to the most uncertain. */
const COLD_START_EXAMPLES = 10;

interface RankedRow {
  row: number;
  priority: number;
}

/**
 * Ranks a bounded shortlist. In a large pool that is the top entries so far and a rotating slice of the rest, so
 * every document is eventually scored, and one with a high priority is retained.
 */
export class LabelQueue {
  #strategy: ModelStrategy = 'uncertainty';
  #topEntries: RankedRow[] = [];

  rankRows(model: LabelModel, { strategy, count, candidates }: QueueRequest): number[] {
    if (strategy !== this.#strategy) this.#topEntries = [];
    this.#strategy = strategy;
    const ranked = this.#buildShortlist(model, candidates, count)
      .map((row) => ({ row, priority: priorityFunctions[strategy](model.getCandidate(row)) }))
      .sort(compareByPriority);
    this.#topEntries = ranked.slice(0, TOP_ENTRY_COUNT);
    const rows = ranked.map(({ row }) => row);
    const head = strategy === 'uncertainty' ? selectDiverseHead(model, ranked, count) : [];
    return [...new Set([...head, ...rows.slice(0, count)])].slice(0, count);
  }

  /** Records a document that was scored outside a ranking, in case it belongs among the top entries. */
  recordCandidate(row: number, candidate: QueueCandidate): void {
    this.#topEntries.push({ row, priority: priorityFunctions[this.#strategy](candidate) });
    if (this.#topEntries.length > 2 * TOP_ENTRY_COUNT)
      this.#topEntries = this.#topEntries.sort(compareByPriority).slice(0, TOP_ENTRY_COUNT);
  }

  #buildShortlist(model: LabelModel, candidates: Int32Array, count: number): number[] {
    const topRows = new Set(this.#topEntries.map(({ row }) => row));
    const rows: number[] = [];
    const cachedRows: number[] = [];
    const uncachedRows: number[] = [];
    for (const row of candidates)
      (topRows.has(row) ? rows : model.hasFeatures(row) ? cachedRows : uncachedRows).push(row);
    const rotation = model.trainingExamples.size;
    const getSlice = (source: number[], size: number): number[] => {
      const start = (rotation % Math.ceil(source.length / size)) * size;
      return source.length <= size ? source : source.slice(Math.min(start, source.length - size), start + size);
    };
    const maxCachedCount = Math.max(count, Math.ceil(RANKING_BUDGET / model.cost));
    return rows.concat(
      getSlice(cachedRows, maxCachedCount),
      getSlice(uncachedRows, Math.max(MAX_UNCACHED_READS, count - cachedRows.length)),
    );
  }
}

function compareByPriority(a: RankedRow, b: RankedRow): number {
  return b.priority - a.priority || a.row - b.row;
}

function toDiversityCandidate(model: LabelModel, { row, priority }: RankedRow): DiversityCandidate & { row: number } {
  return { row, topics: model.pool.space.topics(model.getFeatures(row)), utility: priority };
}

/** Returns a representative row for each pre-label that no example has yet, however rare it is. */
function selectUnverifiedPrelabelRows(model: LabelModel, ranked: RankedRow[]): number[] {
  if (model.trainingExamples.size >= 3 * COLD_START_EXAMPLES) return [];
  const verifiedOutputs = new Set(model.trainingExamples.values().flatMap(({ ruleOutputs: ruled }) => ruled));
  return [...Map.groupBy(ranked, ({ row }) => model.getRuleOutputs(row)[0])]
    .filter(([output]) => output !== undefined && !verifiedOutputs.has(output))
    .map(([, group]) => {
      const mostConfident = group.slice(-30).map((entry) => ({ ...toDiversityCandidate(model, entry), worth: 1 }));
      return selectRepresentatives(mostConfident, [], 1)[0].row;
    });
}

/** Returns the uncertain rows that represent the most others. */
function selectDiverseHead(model: LabelModel, ranked: RankedRow[], count: number): number[] {
  const fraction = model.trainingExamples.size < COLD_START_EXAMPLES ? 1 : 3 / model.trainingExamples.size;
  const stride = Math.max(1, (fraction * ranked.length) / DIVERSITY.candidateCount);
  const candidates = Array.from({ length: Math.min(ranked.length, DIVERSITY.candidateCount) }, (_, index) =>
    toDiversityCandidate(model, ranked[Math.floor(index * stride)]),
  );
  const exampleTopics = [...model.trainingExamples.values()]
    .slice(0, DIVERSITY.exampleCount)
    .map(({ features }) => model.pool.space.topics(features));
  const selected = selectRepresentatives(candidates, exampleTopics, Math.min(count, DIVERSITY.headSize));
  return [...selectUnverifiedPrelabelRows(model, ranked), ...selected.map(({ row }) => row)];
}
