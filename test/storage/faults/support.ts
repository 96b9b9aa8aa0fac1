import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Database from 'better-sqlite3';
import { createJobService } from '../../../src/main/workers/job-service.ts';
import { jobDefinitions } from '../../../src/main/job-definitions.ts';

/** Returns the files under `directory` whose bytes match `pattern`, as UTF-8 or as UTF-16. */
export function findFilesContaining(directory: string, pattern: RegExp) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('-shm'))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pattern.test(readFileSync(path, 'latin1').replaceAll('\0', '')))
    .map((path) => relative(directory, path));
}

/** The ids of the documents that have been decided. */
export const listDecidedIds = (project) =>
  project.values('SELECT DISTINCT s.id FROM decisions JOIN subjects s ON s.row = subject ORDER BY 1');

export async function decideOn(api, row: number, label = 'TB') {
  return api.decisions.record({ row, answer: { labels: await api.decisions.labelIds([label]) } });
}

/** Overwrites the first page of a table or an index, in a database that is closed. */
export function corruptTable(path: string, name: string) {
  const database = new Database(path);
  const page = database.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').pluck().get(name);
  const size = database.pragma('page_size', { simple: true });
  database.close();
  writeFileSync(path, readFileSync(path).fill(0xa5, (page - 1) * size, page * size));
}

/** Avoids starting a thread per job, which dominates its time on a small project. Imports use small transactions. */
export function runJobsInThisThread(session) {
  session.runInThread = (job, { name }, input, onChunk) =>
    createJobService(jobDefinitions, () => ({
      progress: { asEvent: job.progress },
      emit: async (chunk) => onChunk(chunk),
    })).runJob(
      name,
      name === 'readImport' ? { ...input, capacity: 2 ** 13 } : input,
      session.isOpen ? session.project.handle : undefined,
    );
}
