import type { WritingConnection } from './connection.ts';

const ROWS_PER_STATEMENT = 50;

/**
 * Inserts `rows` with multi-row statements, because starting a statement costs as much as writing a row. `target` is a
 * table name with an optional column list. Returns the last rowid.
 */
export function insertRows(project: WritingConnection, target: string, rows: unknown[][]): number {
  let lastRowid = 0;
  for (let offset = 0; offset < rows.length;) {
    const count = rows.length - offset < ROWS_PER_STATEMENT ? 1 : ROWS_PER_STATEMENT;
    const placeholders = `,(?${',?'.repeat(rows[0].length - 1)})`.repeat(count).slice(1);
    lastRowid = Number(
      project.run(`INSERT INTO ${target} VALUES ${placeholders}`, ...rows.slice(offset, (offset += count)))
        .lastInsertRowid,
    );
  }
  return lastRowid;
}
