import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { type ReadOptions, readRecords } from '../../src/main/formats/read.ts';
import { createTempDirectory } from '../support/directories.ts';

type Content = string | Uint8Array;

export function createDirectory(files: Record<string, Content>) {
  const directory = join(createTempDirectory(), 'notes');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export const createFile = (name: string, content: Content) => join(createDirectory({ [name]: content }), name);

export const jsonLines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function buildZip(files: Record<string, Content>) {
  return zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, typeof content === 'string' ? strToU8(content) : content]),
    ),
  );
}

/** Reads all records at `path`. Issues are formatted as `kind place`, without the parent directory. */
export async function readPath(path: string, options: ReadOptions = {}) {
  const chunks = await Array.fromAsync(readRecords(path, options));
  const records = chunks.flatMap((chunk) => chunk.records);
  const problems = chunks
    .flatMap((chunk) => chunk.problems)
    .map(({ kind, place }) => `${kind} ${place.replace(`${dirname(path)}/`, '')}`);
  return { records, problems, texts: records.map(({ text }) => text), ids: records.map(({ id }) => id) };
}

export const read = (name: string, content: Content, options?: ReadOptions) =>
  readPath(createFile(name, content), options);

/** Each record's labels, or null where it is unlabelled. */
export async function readLabels(name: string, content: Content, options?: ReadOptions) {
  return (await read(name, content, options)).records.map(({ answers }) => answers[0]?.labels ?? null);
}

/** A PDF of one page, with a line of text for each string. */
export function buildPdf(...lines: string[]) {
  const drawing = `BT /F1 12 Tf 14 TL 20 700 Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 6\n0000000000 65535 f \n`;
  objects.forEach((object, index) => {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  return `${pdf}${table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
