import type { OverallMetric } from '../../../shared/evaluation.ts';
import { compareByScore, type CaseTable, type CaseCell } from './cases.ts';
import { computeLogLoss } from './label-metrics.ts';

export type OverallValues = Partial<Record<OverallMetric, number>>;

const DEPTHS = [1, 3, 5, 8] as const;

const isExactMatch = (row: CaseCell[]): boolean => row.every((cell) => cell.gold === cell.suggested);

/** Each document's value on the metrics that are means over documents. */
export function computeDocumentMetrics({ single, rows, columns }: CaseTable): OverallValues[] {
  return rows.map((row) => ({
    accuracy: Number(isExactMatch(row)),
    ...(single ? computeLosses : computeRankingMetrics)(row, columns.size),
  }));
}

function computeLosses(row: CaseCell[], labelCount: number): OverallValues {
  const squares = row.reduce((sum, cell) => sum + (Number(cell.gold) - cell.score) ** 2, 0);
  return {
    // With two labels both squared errors are equal, and by convention one is counted.
    brier: labelCount === 2 ? squares / 2 : squares,
    crossEntropy: computeLogLoss(row.find((cell) => cell.gold)!.score),
  };
}

function computeRankingMetrics(row: CaseCell[], labelCount: number): OverallValues {
  const ties = [...Map.groupBy(row.toSorted(compareByScore), (cell) => cell.score)].map(([score, cells]) => ({
    score,
    size: cells.length,
    gold: cells.filter((cell) => cell.gold).length,
  }));
  const depths = DEPTHS.filter((depth) => depth === 1 || depth < labelCount);
  const hits = depths.map(() => 0);
  let [rank, gold, misranked, coverage] = [0, 0, 0, 0];
  for (const tie of ties) {
    const size = tie.score > 0 ? tie.size : labelCount - rank;
    // A tie across the cutoff contributes its expected fraction, so the result is independent of label order.
    depths.forEach((depth, index) => (hits[index] += (tie.gold * Math.min(Math.max(depth - rank, 0), size)) / size));
    rank += size;
    gold += tie.gold;
    misranked += tie.gold * (rank - gold);
    if (tie.gold) coverage = rank;
  }
  return {
    ...Object.fromEntries(depths.map((depth, index) => [`precisionAt${depth}`, hits[index] / depth])),
    hammingLoss: row.filter((cell) => cell.gold !== cell.suggested).length / labelCount,
    oneError: 1 - hits[0],
    rankingLoss: misranked && misranked / (gold * (labelCount - gold)),
    coverage,
  };
}
