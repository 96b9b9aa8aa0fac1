import {
  countSeenDocumentsAfter,
  countVectors,
  readLastSeenRow,
  readVector,
  readVectorDimension,
} from '../../storage/cache-tables.ts';
import { type Cache, invalidateUnlessKey, reconcileCache } from '../../storage/cache.ts';
import { countSubjectsAfter, readSubjectContent } from '../../storage/document-lookups.ts';
import { countSubjects } from '../../storage/documents.ts';
import type { ProjectReader } from '../../storage/file.ts';
import type { Note } from '../loop.ts';
import { getVectorCacheKey } from '../vectors.ts';

/** Tracks which subjects a project has, and reads their notes with any cached vectors. */
export class NoteSource {
  readonly #project: ProjectReader;
  readonly #cache: Cache;
  /** The number of subjects, and the last of their rows, at the last `refreshRows`. */
  count = 0;
  lastRow = 0;
  /** The length of each note's vector. It is 0 until every subject has one. */
  vectorSize = 0;

  constructor(project: ProjectReader, cache: Cache) {
    this.#project = project;
    this.#cache = cache;
  }

  /** Registers new subjects in the cache. Returns whether a subject was removed since the last call. */
  refreshRows(): boolean {
    const project = this.#project;
    const hasRemovals = project.readSnapshot(
      () => countSubjects(project) - countSubjectsAfter(project, this.lastRow) < this.count,
    );
    if (hasRemovals) this.lastRow = this.count = 0;
    reconcileCache(this.#cache, project, this.lastRow);
    this.count += countSeenDocumentsAfter(project, this.lastRow);
    this.lastRow = readLastSeenRow(project);
    return hasRemovals;
  }

  refreshVectors(encoder: string | null): void {
    if (encoder !== null) invalidateUnlessKey(this.#cache, 'vectors', getVectorCacheKey(encoder));
    const isComplete = encoder !== null && countVectors(this.#cache) >= this.count;
    this.vectorSize = isComplete ? readVectorDimension(this.#cache) : 0;
  }

  readNote(row: number): Note {
    const note = readSubjectContent(this.#project, row);
    if (!note) throw new Error(`The subject in row ${row} was removed from the project before it could be read.`);
    const vector = this.vectorSize > 0 && readVector(this.#cache, row);
    return vector ? { ...note, vector } : note;
  }
}
