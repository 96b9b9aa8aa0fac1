import { hash } from 'node:crypto';
import { clusterNearDuplicates, SIGNATURE_LENGTH, computeSignature } from '../../ml/strategies/near-duplicates.ts';
import { readCacheEntry, writeCacheEntry } from '../../storage/cache.ts';
import {
  describeDuplicateSet,
  getDocumentsVersion,
  type DuplicateSet,
  readDuplicateSets,
  storeDuplicateSets,
} from '../../storage/duplicates.ts';
import { readSubjectText, listTextHashes } from '../../storage/document-lookups.ts';
import { type JobContext, yieldAndCheckAbort } from '../../workers/job-context.ts';

const PAGE_SIZE = 2000;

export interface DuplicateList {
  /** The number of sets, including those omitted from `sets`. */
  total: number;
  conflicts: number;
  /** Those with conflicting labels first, then the largest. */
  sets: DuplicateSet[];
}

/**
 * Returns the signatures of `page`. They are cached by page `index`, so an import computes only those of its own
 * documents.
 */
function getPageSignatures(
  page: { row: number; hash: number }[],
  index: number,
  { project, cache }: JobContext,
): Uint16Array {
  const key = `signatures ${index}`;
  const pageHash = hash('sha256', JSON.stringify(page), 'buffer');
  const cached = readCacheEntry<Uint8Array>(cache, key);
  if (cached && pageHash.equals(cached.subarray(0, pageHash.length))) {
    return new Uint16Array(new Uint8Array(cached.subarray(pageHash.length)).buffer);
  }
  const signatures = new Uint16Array(page.length * SIGNATURE_LENGTH);
  page.forEach(({ row }, index) => {
    const text = readSubjectText(project, row);
    signatures.set(computeSignature(text ?? ''), index * SIGNATURE_LENGTH);
  });
  writeCacheEntry(cache, key, Buffer.concat([pageHash, new Uint8Array(signatures.buffer)]));
  return signatures;
}

/** The rows of each set of duplicates and near duplicates. */
export async function findDuplicates(_: null, context: JobContext): Promise<number[][]> {
  const { project, cache } = context;
  const version = getDocumentsVersion(project);
  const cached = readDuplicateSets(project);
  if (cached) return cached;

  const documents = listTextHashes(project);
  const signatures = new Uint16Array(documents.length * SIGNATURE_LENGTH);
  for (let offset = 0; offset < documents.length; offset += PAGE_SIZE) {
    context.progress({ step: 'Comparing the documents', done: offset, total: documents.length });
    signatures.set(
      getPageSignatures(documents.slice(offset, offset + PAGE_SIZE), offset / PAGE_SIZE, context),
      offset * SIGNATURE_LENGTH,
    );
    await yieldAndCheckAbort(context);
  }
  const clustering = clusterNearDuplicates(signatures);
  let step = clustering.next();
  for (; !step.done; step = clustering.next()) await yieldAndCheckAbort(context);
  const sets = step.value.map((indexes) => indexes.map((index) => documents[index].row));
  storeDuplicateSets(cache, version, sets);
  return sets;
}

export async function listDuplicates(
  { annotator, count, each }: { annotator: string; count?: number; each?: number },
  context: JobContext,
): Promise<DuplicateList> {
  const sets = (await findDuplicates(null, context))
    .map((rows) => describeDuplicateSet(context.project, rows, annotator, each ?? rows.length))
    .filter(({ size }) => size > 1)
    .sort((a, b) => Number(b.conflict) - Number(a.conflict) || b.size - a.size);
  return { total: sets.length, conflicts: sets.filter(({ conflict }) => conflict).length, sets: sets.slice(0, count) };
}
