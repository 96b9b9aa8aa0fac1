import type { Answer } from '../../shared/answer.ts';
import { getAnswerComparer } from '../../shared/answer-comparers.ts';
import { type SubjectSummary, listSubjects } from './browse.ts';
import { type Cache, readCacheEntry, writeCacheEntry } from './cache.ts';
import type { Connection } from './connection.ts';
import { readQuestion } from './questions.ts';

/** Documents whose texts are the same or nearly so. */
export interface DuplicateSet {
  size: number;
  /** Whether all have the same text, apart from case and spacing. */
  exact: boolean;
  /** Whether their gold answers differ. */
  conflict: boolean;
  documents: SubjectSummary[];
}

/** Changes when an import adds documents or is withdrawn. */
export function getDocumentsVersion(project: Connection): string {
  return project.value<string>(
    `SELECT json_array((SELECT max(row) FROM subjects), count(*), count(withhold_below)) FROM batches`,
  )!;
}

export function storeDuplicateSets(cache: Cache, version: string, sets: number[][]): void {
  writeCacheEntry(cache, 'duplicates', JSON.stringify({ stamp: version, sets }));
}

/** Returns the rows of each cached set, or undefined if the project's documents have changed since. */
export function readDuplicateSets(project: Connection): number[][] | undefined {
  const stored = JSON.parse(readCacheEntry<string>(project, 'duplicates') ?? 'null');
  return stored?.stamp === getDocumentsVersion(project) ? stored.sets : undefined;
}

/**
 * Returns the set as visible to `annotator`, with up to `maxCount` documents. One document for each distinct answer
 * comes first.
 */
export function describeDuplicateSet(
  project: Connection,
  rows: number[],
  annotator: string,
  maxCount: number,
): DuplicateSet {
  const summaries = listSubjects(project, { rows }, annotator, { count: rows.length });
  const { areEqual } = getAnswerComparer(readQuestion(project).type);
  const toAnswer = ({ labels, value }: SubjectSummary): Answer => ({ labels: labels ?? [], evidence: [], value });
  const answers: SubjectSummary[] = [];
  for (const document of summaries) {
    if (document.labels && !answers.some((other) => areEqual(toAnswer(document), toAnswer(other))))
      answers.push(document);
  }
  const distinctTextCount = project.value<number>(
    'SELECT count(DISTINCT text_hash) FROM subjects WHERE row IN (SELECT value FROM json_each(?))',
    JSON.stringify(rows),
  );
  return {
    size: summaries.length,
    exact: distinctTextCount === 1,
    conflict: answers.length > 1,
    documents: [...new Set([...answers, ...summaries])].slice(0, maxCount),
  };
}
