import type { CalibrationBin, Point } from '../../../shared/evaluation.ts';
import type { CaseCell } from './cases.ts';
import { estimateProportion } from './intervals.ts';

const BIN_COUNT = 10;

/**
 * Returns a point for each distinct score, highest first. `cells` must be sorted by descending score and include both
 * classes. `total` also counts the cells that the table omits.
 */
export function computeRankingCurves(cells: CaseCell[], total: number): { roc: Point[]; precisionRecall: Point[] } {
  const support = cells.filter((cell) => cell.gold).length;
  const roc: Point[] = [[0, 0]];
  const precisionRecall: Point[] = [[0, 1]];
  const addPoint = (truePositives: number, seen: number): void => {
    roc.push([(seen - truePositives) / (total - support), truePositives / support]);
    precisionRecall.push([truePositives / support, truePositives / seen]);
  };
  let [truePositives, seen] = [0, 0];
  for (const { gold, score } of cells) {
    if (score <= 0) break;
    truePositives += Number(gold);
    if (score !== cells[++seen]?.score) addPoint(truePositives, seen);
  }
  if (seen < total) addPoint(support, total);
  return { roc, precisionRecall };
}

/** Drops the points that lie too close to the last one kept for a chart to tell them apart. */
export function downsampleCurve(points: Point[]): Point[] {
  let [keptX, keptY] = [Infinity, Infinity];
  return points.filter(([x, y], index) => {
    if (Math.hypot(x - keptX, y - keptY) < 0.005 && index < points.length - 1) return false;
    [keptX, keptY] = [x, y];
    return true;
  });
}

/** Bins of equal width, closed on the right as in scikit-learn. Empty ones are left out. */
export function computeCalibrationBins(cells: CaseCell[]): CalibrationBin[] {
  const bins = Map.groupBy(cells, ({ score }) => Math.max(Math.ceil(score * BIN_COUNT) - 1, 0));
  return [...bins.values()]
    .map((bin) => ({
      probability: bin.reduce((sum, cell) => sum + cell.score, 0) / bin.length,
      ...estimateProportion(bin.filter((cell) => cell.gold).length, bin.length),
      count: bin.length,
    }))
    .sort((a, b) => a.probability - b.probability);
}
