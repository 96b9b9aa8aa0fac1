import { join } from 'node:path';
import { readRecords } from '../../src/main/formats/read.ts';
import { writeExport } from '../../src/main/formats/write.ts';
import { exportFormats, type FormatName } from '../../src/main/formats/writers/index.ts';
import type { ExportAnswer, ExportRecord, ExportSource } from '../../src/main/formats/writers/source.ts';
import { createTempDirectory } from '../support/directories.ts';
import { choicesType } from '../../src/main/tasks/question-types/choices.ts';

export function answer(labels: string[], rest: Partial<ExportAnswer> = {}): ExportAnswer {
  return { source: 'gold', by: null, labels, spans: [], ...rest };
}

/** One record to a page, so that every test crosses page boundaries. */
export function createExportSource(drafts: Partial<ExportRecord>[], rest: Partial<ExportSource> = {}): ExportSource {
  const blank = { text: 'Dry cough.', patient: null, date: null, metadata: {}, blind: false, answers: [] };
  const records = drafts.map((draft, index): ExportRecord => ({ ...blank, id: `n${index}`, group: index, ...draft }));
  const pages = () => records.map((record) => [record]);
  return { format: choicesType.exportFormat, labels: ['TB', 'Non-TB'], parts: ['text'], seed: 1, pages, ...rest };
}

export async function exportToScratch(format: FormatName, source: ExportSource) {
  const path = join(createTempDirectory(), `export${exportFormats[format].extension ?? ''}`);
  await writeExport(format, source, path);
  return path;
}

export async function roundTrip(format: FormatName, source: ExportSource) {
  const chunks = await Array.fromAsync(readRecords(await exportToScratch(format, source), { labels: source.labels }));
  return chunks.flatMap(({ records }) => records);
}
