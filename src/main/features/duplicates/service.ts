import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import type { Session } from '../../sessions/session.ts';
import {
  describeDuplicateSet,
  getDocumentsVersion,
  type DuplicateSet,
  readDuplicateSets,
} from '../../storage/duplicates.ts';
import type { Project } from '../../storage/file.ts';
import { isSuggestionHidden } from '../../storage/visibility.ts';
import { isImporting } from '../../workers/published-jobs.ts';
import { getEngine } from '../labelling/service.ts';
import { duplicateJobs } from './worker.ts';

const MAX_SHOWN_COPIES = 4;

/**
 * Opening a note runs on the host thread, which also handles key presses, so the number of compared copies is capped.
 */
const MAX_COMPARED_COPIES = 200;

const indexes = new WeakMap<Project, { stamp: string; busy: boolean; sets: Promise<Map<number, number[]>> }>();

/** Waits for the engine to finish ranking: the queue has priority, and running both would raise peak memory. */
async function searchAfterEngine(session: Session): Promise<number[][]> {
  const { openings } = session;
  const engine = getEngine(session);
  const isOpen = (): boolean => session.isOpen && session.openings === openings;
  while (engine && isOpen() && !engine.state.failure && (!engine.state.current || engine.state.activity))
    await setTimeout(100);
  return isOpen() ? session.runJob('Finding duplicates', duplicateJobs.findDuplicates, null) : [];
}

/**
 * Maps each row to its duplicate set. One search runs at a time, and a cancelled one is not retried until the next
 * import.
 */
function getSetsByRow(session: Session): Promise<Map<number, number[]>> {
  const { project } = session;
  const version = getDocumentsVersion(project);
  const cached = indexes.get(project);
  if (cached && (cached.busy || cached.stamp === version)) return cached.sets;
  const buildIndex = async (): Promise<Map<number, number[]>> => {
    const sets = readDuplicateSets(project) ?? (await searchAfterEngine(session));
    return new Map(sets.flatMap((rows) => rows.map((row) => [row, rows])));
  };
  const index = { stamp: version, busy: true, sets: buildIndex().finally(() => void (index.busy = false)) };
  indexes.set(project, index);
  return index.sets;
}

export const findDuplicateSetSchema = z.object({ row: z.number().int() });

/**
 * Returns the other documents in the duplicate set of `row`, or null. They are omitted while its suggestion is hidden.
 */
export async function findDuplicateSet(
  session: Session,
  { row }: z.infer<typeof findDuplicateSetSchema>,
): Promise<DuplicateSet | null> {
  const { project, annotator } = session;
  if (isImporting(project)) return null;
  const rows = (await getSetsByRow(session)).get(row);
  if (!rows) return null;
  const comparedRows = [row, ...rows.filter((other) => other !== row).slice(0, MAX_COMPARED_COPIES)];
  const set = describeDuplicateSet(project, comparedRows, annotator, MAX_SHOWN_COPIES + 1);
  const documents = set.documents.filter((other) => other.row !== row).slice(0, MAX_SHOWN_COPIES);
  if (!documents.length) return null;
  const size = set.size + rows.length - comparedRows.length;
  return isSuggestionHidden(project, row, annotator)
    ? { ...set, size, conflict: false, documents: [] }
    : { ...set, size, documents };
}
