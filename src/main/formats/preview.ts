import type { Columns } from '../../shared/importing.ts';
import { isHeaderRow, resolveColumns } from './columns.ts';
import { readParts } from './parts.ts';
import { getReaderHints, isRow, readRecords, readRows } from './read.ts';
import { type Row, stringifyField } from './row.ts';

const PREVIEW_LIMITS = { rows: 6, characters: 240, columns: 200 };

/** The first records of a file, from which the user checks or selects its columns. */
export interface FilePreview {
  format: string;
  names: string[];
  /** The cells, in the order of the names. `labels` are those that the format keeps outside any column. */
  rows: { cells: string[]; labels?: string }[];
  columns: Columns;
  /** True if no column name identified the text column, so the longest column was selected. */
  byLength: boolean;
}

function formatCell(value: unknown): string {
  const isNames = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');
  return (isNames ? value.join(', ') : stringifyField(value)).slice(0, PREVIEW_LIMITS.characters);
}

function buildPreview(format: string, rows: Row[]): FilePreview {
  const names = [...new Set(rows.flatMap(({ fields }) => [...fields.keys()]))].slice(0, PREVIEW_LIMITS.columns);
  const columns = resolveColumns(names, rows[0].marks ? { label: null } : {});
  const byLength = !columns.text.length;
  if (byLength) {
    const lengths = names.map((name) => rows.reduce((sum, { fields }) => sum + formatCell(fields.get(name)).length, 0));
    columns.text = names.filter((_, index) => index === lengths.indexOf(Math.max(...lengths)));
  }
  return {
    format: rows[0].tool ?? format,
    names,
    rows: rows.map(({ fields, marks }) => ({
      cells: names.map((name) => formatCell(fields.get(name))),
      labels: marks && [...new Set(marks.answers.flatMap(({ labels }) => labels))].join(', '),
    })),
    columns,
    byLength,
  };
}

async function previewFirstRows(path: string): Promise<FilePreview | undefined> {
  const rows: Row[] = [];
  let format = '';
  let fallback: FilePreview | undefined;
  for await (const part of readParts(path, getReaderHints({}))) {
    if ('kind' in part) continue;
    if (rows.length && part.format !== format) break;
    format = part.format;
    const partRows: Row[] = [];
    try {
      for await (const batch of readRows(part, []))
        if (partRows.push(...batch.filter(isRow).slice(0, PREVIEW_LIMITS.rows)) >= PREVIEW_LIMITS.rows) break;
    } catch {
      // The import reports the error. The records before it are enough for a preview.
    }
    if (!partRows.length) continue;
    const preview = buildPreview(format, partRows.slice(0, PREVIEW_LIMITS.rows));
    // Prefer a later sheet or file whose text column is identified by name.
    if (preview.byLength) fallback ??= isHeaderRow(preview.names) ? preview : undefined;
    else if (rows.push(...partRows) >= PREVIEW_LIMITS.rows) break;
  }
  return rows.length ? buildPreview(format, rows.slice(0, PREVIEW_LIMITS.rows)) : fallback;
}

export async function previewFile({ path }: { path: string }): Promise<FilePreview> {
  const preview = await previewFirstRows(path);
  if (preview) return preview;
  // A full read throws the error that explains why there are no rows.
  for await (const chunk of readRecords(path)) void chunk;
  throw new Error(`${path} changed while it was being read.`);
}
