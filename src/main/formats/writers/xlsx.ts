import { writeXlsxStream } from 'hucre/xlsx';
import { mapPages } from './rows.ts';
import { type SheetCell, getSheetColumns, buildSheetRows } from './sheet.ts';
import type { ExportSource, ExportSurvey, Writer } from './source.ts';

/** Excel's limit, less one in case a cut would fall inside a surrogate pair. */
const MAX_CELL_LENGTH = 32_766;
const WIDTHS = new Map([
  ['text', 80],
  ['labels', 28],
]);

/** The library escapes control characters, but neither text that looks like an escape nor these non-characters. */
function escapeCellText(text: string): string {
  return text.replace(/_(?=x[\dA-Fa-f]{4})|[\ufffe\uffff]/g, (match) => {
    return `_x${match.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
  });
}

/** A cell's value, spread over `count` columns. */
function splitCell(cell: SheetCell, count: number): SheetCell[] {
  if (typeof cell !== 'string') return [cell, ...new Array<SheetCell>(count - 1).fill(null)];
  const getBoundary = (index: number): number => {
    const offset = index * MAX_CELL_LENGTH;
    return cell.codePointAt(offset - 1)! > 0xffff ? offset + 1 : offset;
  };
  return Array.from(
    { length: count },
    (_, index) => escapeCellText(cell.slice(getBoundary(index), getBoundary(index + 1))) || null,
  );
}

async function* generateContent(source: ExportSource): AsyncGenerator<Uint8Array> {
  const columns = await getSheetColumns(source);
  const pages = (survey?: ExportSurvey): AsyncGenerator<SheetCell[][]> =>
    mapPages(source, (records) => buildSheetRows(columns, records), survey);

  const counts = columns.map(() => 1);
  for await (const page of pages('whole')) {
    for (const row of page) {
      row.forEach((cell, index) => {
        if (typeof cell === 'string') counts[index] = Math.max(counts[index], Math.ceil(cell.length / MAX_CELL_LENGTH));
      });
    }
  }
  async function* rows(): AsyncGenerator<SheetCell[]> {
    for await (const page of pages()) {
      for (const row of page) yield row.flatMap((cell, index) => splitCell(cell, counts[index]));
    }
  }

  const headers = columns.flatMap(({ name }, index) =>
    Array.from({ length: counts[index] }, (_, part) => ({
      header: escapeCellText(part ? `${name} (continued ${part + 1})` : name),
      width: WIDTHS.get(name) ?? 16,
    })),
  );
  yield* writeXlsxStream(rows(), { name: 'Documents', columns: headers, freezePane: { rows: 1 } });
}

export const write: Writer = (source) => ({ content: generateContent(source) });
