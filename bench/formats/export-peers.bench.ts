// Other tools load Assay's exports with their own packages, and must find every document as it was written.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeExport } from '../../src/main/formats/write.ts';
import { exportFormats, type FormatName } from '../../src/main/formats/writers/index.ts';
import type { ExportRecord } from '../../src/main/formats/writers/source.ts';
import { type Bench, readRows, runPeer, createWorkDirectory } from '../support/harness.ts';
import { choicesType } from '../../src/main/tasks/question-types/choices.ts';

const COUNT = 300;

/** Each has an emoji before its span, an id with leading zeros and a date, all of which tools often corrupt. */
function readRecords(path: string): ExportRecord[] {
  const rows = readRows(path);
  const step = Math.floor(rows.length / COUNT);
  return Array.from({ length: COUNT }, (_, index) => {
    const { text, labels } = rows[index * step];
    const spans = index % 3 ? [{ label: labels[0], start: 3, end: 12 }] : [];
    return {
      id: `${index}`.padStart(5, '0'),
      text: `😷 ${text}`,
      patient: index % 2 ? `p${index >> 2}` : null,
      date: '2021-03-04',
      metadata: index % 2 ? { ward: '4B' } : {},
      group: index >> 2,
      blind: false,
      answers: [{ source: 'gold', by: null, labels, spans }],
    };
  });
}

export default async function (bench: Bench) {
  const directory = createWorkDirectory('export-peers');
  const write = async (format: FormatName, records: ExportRecord[]) => {
    const labels = [...new Set(records.flatMap(({ answers }) => answers[0].labels))];
    const path = join(directory, format + (exportFormats[format].extension ?? ''));
    const source = {
      format: choicesType.exportFormat,
      labels,
      parts: ['text' as const],
      seed: 1,
      pages: () => [records],
    };
    return (await writeExport(format, source, path)).paths;
  };
  const report = (name: string, same: boolean[]) =>
    bench.report(name, same.filter(Boolean).length, { unit: `of ${COUNT} documents unchanged`, atLeast: COUNT });

  const records = readRecords(join(bench.data, 'ohsumed', 'train.jsonl.gz'));
  const compare = (name: string, loaded: Record<string, unknown>[]) => {
    const byId = new Map(loaded.map(({ id, text, date, labels, quotes }) => [id, { text, date, labels, quotes }]));
    const same = records.map(({ id, text, date, answers: [{ labels, spans }] }) => {
      const quotes = spans.map(({ start, end }) => text.slice(start, end));
      return isDeepStrictEqual(byId.get(id), { text, date, labels, quotes });
    });
    report(name, same);
  };
  const load = async (format: FormatName) =>
    runPeer('datasets', 'load_with_datasets.py', ...(await write(format, records)));
  compare('Hugging Face folder in datasets', await load('huggingface'));
  compare('Parquet in pyarrow', await load('parquet'));
  compare('xlsx in openpyxl', await load('xlsx'));
  compare(
    'Label Studio',
    runPeer('label-studio', 'load_with_label_studio.py', ...(await write('label-studio', records))).rows,
  );

  const references = readRecords(join(bench.data, 'screening', 'ADHD.jsonl.gz'));
  const screened = runPeer('asreview', 'load_with_asreview.py', ...(await write('ris', references)));
  const words = (text: string) => text.trim().split(/\s+/).join(' ');
  report(
    'RIS in ASReview',
    references.map(
      ({ text, answers }, index) =>
        words(screened[index].text) === words(text) &&
        screened[index].included === Number(answers[0].labels[0] === 'included'),
    ),
  );
}
