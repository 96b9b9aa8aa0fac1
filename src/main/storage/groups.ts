// Groups hold the documents that every split keeps together: those of one patient, one text, or copied text.
import { linkCopiedText, type SketchedDocuments } from '../ml/metrics/copied-text.ts';
import { DisjointSets } from '../ml/metrics/disjoint-sets.ts';
import { computeSketch, SKETCH_LENGTH } from '../nlp/sketch.ts';
import type { Connection, WritingConnection } from './connection.ts';

/** Two rows of `subjects` whose groups are to be merged. */
type GroupLink = [number, number];

export interface CopyLinks {
  links: GroupLink[];
  /** The last row of `subjects` that was compared. */
  lastRow: number;
}

/** Merges groups, given as links between their first rows. No document is in a group under a row from `firstNewRow` on. */
function mergeGroups(project: WritingConnection, links: GroupLink[], firstNewRow = Infinity): void {
  const rows = [...new Set(links.flat())].sort((a, b) => a - b);
  const indexes = new Map(rows.map((row, index) => [row, index]));
  const groups = new DisjointSets(rows.length);
  for (const [one, other] of links) groups.merge(indexes.get(one)!, indexes.get(other)!);
  rows.forEach((row, index) => {
    const root = rows[groups.findRoot(index)];
    project.run('UPDATE subjects SET group_row = ? WHERE row = ?', root, row);
    if (root !== row && row < firstNewRow) {
      project.run('UPDATE subjects SET group_row = ? WHERE group_row = ?', root, row);
    }
  });
}

/** Links each document from `firstRow` on to the first document with the same value in `column`. */
function findEqualLinks(project: Connection, column: 'text_hash' | 'patient', firstRow: number): GroupLink[] {
  return project
    .all<{ one: number; other: number }>(
      `SELECT coalesce(s.group_row, s.row) AS one, coalesce(earliest.group_row, earliest.row) AS other
       FROM subjects s JOIN subjects earliest ON earliest.row = (SELECT min(row) FROM subjects WHERE ${column} = s.${column})
       WHERE s.row >= ? AND s.${column} IS NOT NULL AND one <> other`,
      firstRow,
    )
    .map(({ one, other }) => [one, other]);
}

/** Joins each document from row `first` on to every document of the same patient or text, directly or through others. */
export function linkGroups(project: WritingConnection, first: number): void {
  const links = [...findEqualLinks(project, 'text_hash', first), ...findEqualLinks(project, 'patient', first)];
  mergeGroups(project, links, first);
}

/** Gives each document without a patient the one that `batch` names for it, and regroups. Returns how many changed. */
export function fillPatients(project: WritingConnection, batch: number): number {
  const rows = project.values<number>(
    `UPDATE subjects SET patient = r.patient FROM batch_references r
     WHERE r.batch = ? AND r.subject = subjects.row AND r.patient IS NOT NULL AND subjects.patient IS NULL
     RETURNING row`,
    batch,
  );
  if (rows.length) linkPatients(project);
  return rows.length;
}

/** Merges the groups of all subjects that have the same patient. Call it after changing a patient. */
export function linkPatients(project: WritingConnection): void {
  mergeGroups(project, findEqualLinks(project, 'patient', 0));
}

/** `computeSketch(text)`, as `sketches` stores it. */
export function encodeSketch(text: string): Uint8Array {
  return new Uint8Array(computeSketch(text).buffer);
}

/** Returns every document of the project in row order, with capacity for `extraCount` more. */
export function readSketchedDocuments(
  project: Connection,
  extraCount = 0,
): SketchedDocuments & { rows: number[]; patients: (string | null)[] } {
  return project.database.transaction(() => {
    const count = project.value<number>('SELECT count(*) FROM sketches')! + extraCount;
    const bytes = new Uint8Array(count * SKETCH_LENGTH * Int32Array.BYTES_PER_ELEMENT);
    const rows: number[] = [];
    const patients: (string | null)[] = [];
    const groupRows: (number | null)[] = [];
    for (const { row, patient, groupRow, sketch } of project.iterate<{
      row: number;
      patient: string | null;
      groupRow: number | null;
      sketch: Uint8Array;
    }>(
      'SELECT row, patient, group_row AS groupRow, sketch FROM sketches JOIN subjects ON row = subject ORDER BY subject',
    )) {
      bytes.set(sketch, rows.length * sketch.length);
      rows.push(row);
      patients.push(patient);
      groupRows.push(groupRow);
    }
    const groups = new DisjointSets(count);
    groups.mergeByKey(groupRows);
    return { rows, patients, groups, sketches: new Int32Array(bytes.buffer) };
  })();
}

function readLastComparedRow(project: Connection): number {
  return project.value<number>('SELECT last_subject FROM near_duplicate_search')!;
}

/** Finds the near duplicates of the documents that have not been compared yet. It only reads, so a worker can run it. */
export function findCopyLinks(project: Connection): CopyLinks {
  const lastRow = readLastComparedRow(project);
  if (!project.value('SELECT 1 FROM sketches WHERE subject > ?', lastRow)) return { links: [], lastRow };
  const { rows, ...documents } = readSketchedDocuments(project);
  const pairs = linkCopiedText(
    documents,
    rows.findIndex((row) => row > lastRow),
  );
  return { links: pairs.map(([first, second]) => [rows[first], rows[second]]), lastRow: rows.at(-1)! };
}

export function applyCopyLinks(project: WritingConnection, { links, lastRow }: CopyLinks): void {
  const findGroup = (row: number): number | undefined =>
    project.value<number>('SELECT coalesce(group_row, row) FROM subjects WHERE row = ?', row);
  // A document may have been removed since the links were found.
  const groupLinks = links
    .map((link) => link.map(findGroup))
    .filter((link): link is GroupLink => !link.includes(undefined));
  mergeGroups(project, groupLinks);
  project.run('UPDATE near_duplicate_search SET last_subject = max(last_subject, ?)', lastRow);
}

/** Groups the near duplicates among documents that no import has compared: those of format 1, or of a work package. */
export function linkUncomparedDocuments(project: WritingConnection): void {
  const rows = project.values<number>('SELECT row FROM subjects WHERE row > ?', readLastComparedRow(project));
  if (!rows.length) return;
  project.transaction(() => {
    for (const row of rows) {
      const text = project.value<string>(
        'SELECT text FROM subject_texts WHERE subject = :row AND NOT EXISTS (SELECT 1 FROM sketches WHERE subject = :row)',
        { row },
      );
      if (text !== undefined) project.run('INSERT INTO sketches VALUES (?, ?)', row, encodeSketch(text));
    }
    applyCopyLinks(project, findCopyLinks(project));
  });
}
