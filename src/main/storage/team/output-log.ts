// The files that Assay wrote outside the project, with the documents in each, so that a removal can list them.
import type { OutputFile } from '../../../shared/removal.ts';
import type { Connection, WritingConnection } from '../connection.ts';

/** Stands for standard output and browser downloads, whose destination is unknown. */
export const STREAM_PATH = '';

export interface OutputRecord extends OutputFile {
  /** The text hashes of its documents, from `packHashes`. */
  bytes: Uint8Array;
}

const packHashes = (hashes: Iterable<number>): Uint8Array => new Uint8Array(Float64Array.from(hashes).buffer);
const unpackHashes = (bytes: Uint8Array): Float64Array => new Float64Array(new Uint8Array(bytes).buffer);

/** Replaces the record of `path`. Streams of one kind share a record, which accumulates `textHashes`. */
export function recordOutput(project: WritingConnection, kind: string, path: string, textHashes: number[]): void {
  project.transaction(() => {
    const streamed =
      path === STREAM_PATH &&
      project.value<Uint8Array>('SELECT text_hashes FROM outputs WHERE path = ? AND kind = ?', path, kind);
    const hashes = new Set([...textHashes, ...(streamed ? unpackHashes(streamed) : [])]);
    if (path !== STREAM_PATH) project.run('DELETE FROM outputs WHERE path = ?', path);
    project.run('REPLACE INTO outputs VALUES (?, ?, ?, ?)', path, kind, new Date().toISOString(), packHashes(hashes));
  });
}

/** Returns the outputs that held any of `textHashes`, oldest first. */
export function findOutputs(project: Connection, textHashes: number[]): OutputFile[] {
  const targetHashes = new Set(textHashes);
  return readOutputRecords(project)
    .filter(({ bytes }) => unpackHashes(bytes).some((hash) => targetHashes.has(hash)))
    .map(({ path, kind, writtenAt }) => ({ path, kind, writtenAt }))
    .sort((a, b) => a.writtenAt.localeCompare(b.writtenAt));
}

export function readOutputRecords(project: Connection): OutputRecord[] {
  return project.all('SELECT path, kind, written_at AS writtenAt, text_hashes AS bytes FROM outputs');
}

export function addOutputRecords(project: WritingConnection, records: OutputRecord[]): void {
  project.transaction(() => {
    for (const record of records) project.run('REPLACE INTO outputs VALUES (:path, :kind, :writtenAt, :bytes)', record);
  });
}

/** The documents of an audit trail or a returned package, whose comments may quote them. */
export function listDecidedTextHashes(project: Connection): number[] {
  return project.values('SELECT text_hash FROM subjects WHERE row IN (SELECT subject FROM decisions)');
}

export function listAssignedTextHashes(project: Connection, annotator: string): number[] {
  return project.values(
    'SELECT text_hash FROM assignments JOIN subjects ON row = subject WHERE annotator = ?',
    annotator,
  );
}

export function listReleasedTextHashes(project: Connection, releaseName: string): number[] {
  return project.values(
    `SELECT text_hash FROM released_answers JOIN subjects ON row = subject
     WHERE release = (SELECT row FROM releases WHERE name = ?)`,
    releaseName,
  );
}

export function listModelTextHashes(project: Connection, modelName: string): number[] {
  return project.values('SELECT text_hash FROM model_texts JOIN models ON row = model WHERE name = ?', modelName);
}
