import { hasOpinion } from '../../shared/suggestion.ts';
import type { Cache } from '../storage/cache.ts';
import { readSuggestedLabelsPage, writeSuggestedLabels } from '../storage/cache-tables.ts';
import type { Pool } from './pool.ts';

const STEP_MS = 15;
const BATCH_SIZE = 16;

/**
 * Updates the cached suggestions, which lists show and filter by, for the next few subjects above `afterRow`. Returns
 * the last row that it processed, or undefined if none is left.
 */
export async function extendSuggestionCache(cache: Cache, pool: Pool, afterRow: number): Promise<number | undefined> {
  const page = readSuggestedLabelsPage(cache, afterRow).filter(({ row }) => pool.hasRow(row));
  const deadline = performance.now() + STEP_MS;
  const changed: typeof page = [];
  let lastRow: number | undefined;
  for (let offset = 0; offset < page.length && (!offset || performance.now() < deadline); offset += BATCH_SIZE) {
    const batch = page.slice(offset, offset + BATCH_SIZE);
    const predictions = await pool.predictorWithFallback.predict(pool.getSubjects(batch.map(({ row }) => row)));
    batch.forEach(({ row, labels: cachedLabels }, index) => {
      const labels = hasOpinion(predictions[index]) ? JSON.stringify(predictions[index].labels) : null;
      if (labels !== cachedLabels) changed.push({ row, labels });
      lastRow = row;
    });
  }
  if (changed.length) {
    cache.transaction(() => {
      for (const { row, labels } of changed) writeSuggestedLabels(cache, row, labels);
    });
  }
  return lastRow;
}
