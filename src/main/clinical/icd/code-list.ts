import { UserError } from '../../../shared/errors.ts';
import { parseCode, parseRange } from './ranges.ts';
import { isRange, type SourceEntry } from './terminology.ts';

interface CodeListRow {
  /** The location for error messages, such as `codes.csv, line 12`. */
  place: string;
  cells: string[];
}

const TITLE_HEADER = /title|desc|name|term|label|text|display|titel|libell|bezeichnung/i;

/**
 * Parses a code (removing a dagger, asterisk or trailing dash) or a block such as `A15-A19`. Returns null otherwise.
 */
function parseCodeCell(cell = ''): string | null {
  const range = parseRange(cell);
  return parseCode(cell) ?? (range && `${range.from}-${range.to}`);
}

/** Returns the index of the first column with the highest score. */
function findBestColumn(columnCount: number, scoreColumn: (column: number) => number): number {
  const scores = Array.from({ length: columnCount }, (_, column) => scoreColumn(column));
  return scores.indexOf(Math.max(...scores));
}

/** Reads a table of codes and titles. The columns are detected from their content, so a header is optional. */
export function readCodeList(name: string, rows: CodeListRow[]): SourceEntry[] {
  const columnCount = rows.reduce((max, { cells }) => Math.max(max, cells.length), 0);
  // A column of parents or categories also contains codes, but fewer distinct ones.
  const codeColumn = findBestColumn(
    columnCount,
    (column) => new Set(rows.flatMap(({ cells }) => parseCodeCell(cells[column]) ?? [])).size,
  );
  const firstRow = rows.findIndex(({ cells }) => parseCodeCell(cells[codeColumn]));
  if (firstRow < 0 || columnCount < 2) {
    throw new UserError(`${name} needs a column of ICD codes, such as A15.0, and a column of their titles.`);
  }

  // An invalid code in the first row must be reported, not treated as the header.
  const headerRow = rows
    .slice(0, firstRow)
    .findLastIndex(({ cells }) => !/\d{2}|^\w?\d/.test(cells[codeColumn]?.replace(/icd.?\d+/i, '') ?? ''));
  const header = rows[headerRow]?.cells ?? [];
  const body = rows.slice(headerRow + 1).filter(({ cells }) => cells.join() !== header.join());
  const titleColumns = header.flatMap((cell, column) =>
    column !== codeColumn && TITLE_HEADER.test(cell) ? [column] : [],
  );
  const titleColumn = findBestColumn(columnCount, (column) => {
    if (column === codeColumn || (titleColumns.length > 0 && !titleColumns.includes(column))) return -1;
    return [...new Set(body.map(({ cells }) => cells[column] ?? ''))].reduce((sum, cell) => sum + cell.length, 0);
  });

  const entries = new Map<string, SourceEntry>();
  for (const { place: location, cells } of body) {
    const code = parseCodeCell(cells[codeColumn]);
    const title = cells[titleColumn]?.replace(/\s+/g, ' ').trim();
    if (!code || !title) {
      const cause = code ? `${code} has no title` : `column ${codeColumn + 1} contains no ICD code`;
      throw new UserError(`${location}: ${cause}. Correct or remove that line.`);
    }
    if (header.length > 1 && cells.slice(header.length).some((cell) => cell.trim())) {
      throw new UserError(
        `${location}: the row has ${cells.length} cells but the header has ${header.length}. Put quotes around the title.`,
      );
    }
    const existing = entries.get(code);
    if (!existing) entries.set(code, { code, title });
    else if (existing.title !== title) (existing.terms ??= []).push(title);
  }
  // Sorting puts each parent before its children. Blocks are dropped: they cannot be assigned, and the list omits their
  // children.
  return [...entries.values()].filter((entry) => !isRange(entry)).sort((a, b) => (a.code < b.code ? -1 : 1));
}
