import Papa from 'papaparse';
import { escapeFormula } from '../cells.ts';
import { mapPages } from './rows.ts';
import { type SheetCell, getSheetColumns, buildSheetRows } from './sheet.ts';
import type { ExportSource, Writer } from './source.ts';

/** Any table as CSV that a spreadsheet opens as UTF-8, and in which no cell runs as a formula. */
export async function* encodeCsv(
  header: string[],
  pages: Iterable<SheetCell[][]> | AsyncIterable<SheetCell[][]>,
): AsyncGenerator<string> {
  yield Papa.BYTE_ORDER_MARK + formatRows([header]);
  for await (const rows of pages) if (rows.length) yield formatRows(rows);
}

function formatRows(rows: SheetCell[][]): string {
  const escapedRows = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? escapeFormula(cell) : cell)));
  // Where the separator is a semicolon or a tab, a spreadsheet would otherwise start a new cell at one.
  return `${Papa.unparse(escapedRows, { quotes: (cell) => typeof cell === 'string' && /[;\t]/.test(cell) })}\r\n`;
}

async function* generateContent(source: ExportSource): AsyncGenerator<string> {
  const columns = await getSheetColumns(source);
  const header = columns.map(({ name }) => name);
  yield* encodeCsv(
    header,
    mapPages(source, (records) => buildSheetRows(columns, records)),
  );
}

export const write: Writer = (source) => ({ content: generateContent(source) });
