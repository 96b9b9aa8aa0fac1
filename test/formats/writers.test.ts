import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import Papa from 'papaparse';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { createPseudonym, omitTextColumns } from '../../src/main/formats/without-text.ts';
import { writeExport } from '../../src/main/formats/write.ts';
import { exportFormats, formatNames } from '../../src/main/formats/writers/index.ts';
import { createTempDirectory } from '../support/directories.ts';
import { answer, exportToScratch, roundTrip, createExportSource } from './export-support.ts';
import { choiceType } from '../../src/main/tasks/question-types/choice.ts';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const readLines = (...path: string[]) =>
  read(...path)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const createSourceWithSpan = (text: string, word: string) => {
  const start = text.indexOf(word);
  return createExportSource([
    { text, answers: [answer(['TB'], { spans: [{ label: 'TB', start, end: start + word.length }] })] },
  ]);
};

test('a span on the word of “😷 cough” is exported as 2 to 7', async () => {
  const source = createSourceWithSpan('😷 cough', 'cough');
  const [row] = readLines(await exportToScratch('jsonl', source));
  expect(row.evidence).toEqual([{ label: 'TB', start: 2, end: 7, quote: 'cough' }]);
  expect(readLines(await exportToScratch('doccano', source))[0].entities).toMatchObject([
    { start_offset: 2, end_offset: 7 },
  ]);
  expect(read(await exportToScratch('label-studio', source))).toContain('"start":2,"end":7,"text":"cough"');
  expect(read(await exportToScratch('brat', source), 'n0.ann')).toContain('T2\tTB 2 7\tcough\n');
});

test('after mixed line ends, the exported offsets cut out the exported quote', async () => {
  const [{ text, evidence }] = readLines(
    await exportToScratch('jsonl', createSourceWithSpan('One\r\ntwo\nthree\r\ncough', 'cough')),
  );
  expect(evidence).toMatchObject([{ start: 16, quote: 'cough' }]);
  expect([...text].slice(evidence[0].start, evidence[0].end).join('')).toBe('cough');
});

test('two labels exported to CSV come back as two', async () => {
  const source = createExportSource([{ answers: [answer(['TB', 'Non-TB'])] }]);
  expect(read(await exportToScratch('csv', source))).toContain(',TB|Non-TB,');
  expect((await roundTrip('csv', source))[0].answers[0].labels).toEqual(['TB', 'Non-TB']);
});

test('no CSV cell starts a formula, and each comes back unchanged', async () => {
  const texts = ['=1+1', '+ve smear', '- cough', '@home', "'=1+1", 'stable;=1+1'];
  const source = createExportSource(texts.map((text) => ({ text, metadata: { '=ward': '-4' } })));
  const csv = read(await exportToScratch('csv', source));
  expect(
    Papa.parse<string[]>(csv)
      .data.flat()
      .filter((cell) => /^[=+\-@]/.test(cell)),
  ).toEqual([]);
  expect(csv).toContain('"stable;=1+1"');
  expect(await roundTrip('csv', source)).toMatchObject(texts.map((text) => ({ text, metadata: { '=ward': '-4' } })));
});

test('a workbook with control characters and a very long cell is valid for Excel, and loses nothing', async () => {
  const texts = ['=bell\x07 and \0 and \uffff', `${'a'.repeat(32_765)}😷${'b'.repeat(40_000)}`];
  const source = createExportSource(texts.map((text) => ({ text })));
  const sheet = strFromU8(unzipSync(readFileSync(await exportToScratch('xlsx', source)))['xl/worksheets/sheet1.xml']);
  const cells: string[] = [];
  const parser = new SaxesParser();
  parser.on('text', (text) => cells.push(text));
  parser.write(sheet).close();

  expect(sheet).not.toContain('<f>');
  expect(cells).toContain('text (continued 3)');
  expect(Math.max(...cells.map((cell) => cell.length))).toBe(32_767);
  expect((await roundTrip('xlsx', source)).map(({ text }) => text)).toEqual(texts);
});

test('RIS gives ASReview its note, but not for a conflict', async () => {
  const conflict = [answer(['included'], { source: 'decision' }), answer(['excluded'], { source: 'decision' })];
  const text = 'A trial\n\nIt worked.';
  const drafts = [
    { text, metadata: { authors: 'A, B; C, D' }, answers: [answer(['included'])] },
    { answers: conflict },
  ];
  const [first, second] = read(await exportToScratch('ris', createExportSource(drafts))).split('ER  - ');
  expect(first).toContain('TI  - A trial\r\nAB  - It worked.\r\nAU  - A, B\r\nAU  - C, D\r\n');
  expect(first).toContain('N1  - ASReview_relevant\r\n');
  expect(second).not.toContain('ASReview_');
});

test('Label Studio gets a config beside its tasks, and neither replaces a file unasked', async () => {
  const directory = createTempDirectory();
  const source = createExportSource([{}], { format: choiceType.exportFormat, labels: ['<5 & "falling"'] });
  writeFileSync(join(directory, 'tasks.config.xml'), 'mine');
  await expect(writeExport('label-studio', source, join(directory, 'tasks.json'))).rejects.toThrow('already exists');
  expect(readdirSync(directory)).toEqual(['tasks.config.xml']);

  const { paths } = await writeExport('label-studio', source, join(directory, 'tasks.json'), { replace: true });
  const choices: string[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => name === 'Choice' && choices.push(attributes.value));
  parser.write(read(paths[1])).close();
  expect(choices).toEqual(source.labels);
});

test('brat files stay inside the output directory, whatever the ids', async () => {
  const ids = ['../up', 'a/b', 'A/B', 'CON', 'x'.repeat(300)];
  const directory = await exportToScratch('brat', createExportSource(ids.map((id) => ({ id }))));
  const names = readdirSync(directory).filter((name) => /^[\w-]{1,90}\.txt$/.test(name) && name !== 'CON.txt');
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(ids.length);
});

test('Hugging Face splits keep patients apart and labels in proportion, and none is empty', async () => {
  const drafts = Array.from({ length: 200 }, (_, index) => {
    const group = index >> 1;
    return { group, patient: `p${group}`, answers: [answer([group < 20 ? 'TB' : 'Non-TB'])] };
  });
  const directory = await exportToScratch('huggingface', createExportSource(drafts));
  const splits = ['train', 'validation', 'test'].map((split) => readLines(directory, 'data', `${split}.jsonl`));
  expect(splits.map((rows) => rows.length)).toEqual([160, 20, 20]);
  expect(splits.map((rows) => rows.filter(({ labels }) => labels[0] === 'TB').length)).toEqual([32, 4, 4]);
  expect(splits.flatMap((rows) => [...new Set(rows.map(({ patient }) => patient))])).toHaveLength(100);

  const codes = Array.from({ length: 30 }, (_, index) => ({ answers: [answer([`A${index}`, `B${index}`])] }));
  expect(readLines(await exportToScratch('huggingface', createExportSource(codes)), 'data', 'test.jsonl')).toHaveLength(
    3,
  );

  const small = await exportToScratch('huggingface', createExportSource(drafts.slice(0, 2)));
  expect(readdirSync(join(small, 'data'))).toEqual(['train.jsonl']);
  expect(read(small, 'README.md')).not.toContain('test.jsonl');
});

test.for(formatNames)('%s without text contains no note data, or is rejected', async (format) => {
  const spans = [{ label: 'TB', start: 0, end: 6 }];
  const answers = [answer(['TB'], { source: 'decision', by: 'Coder A', comment: 'SECRET', spans })];
  const draft = { id: 'SECRET', text: 'SECRET', patient: 'SECRET', date: '1999-09-09', answers };
  const full = createExportSource([{ ...draft, metadata: { SECRET: 'SECRET' } }], { parts: ['text', 'people'] });
  const secret = Buffer.from('one');
  const writing = exportToScratch(format, omitTextColumns(full, secret));
  if (exportFormats[format].needsText) return expect(writing).rejects.toThrow('need the text');

  const path = await writing;
  const decoded = {
    xlsx: () =>
      Object.values(unzipSync(readFileSync(path)))
        .map((part) => strFromU8(part))
        .join(),
    parquet: async () =>
      JSON.stringify(await parquetReadObjects({ file: new Uint8Array(readFileSync(path)).buffer, compressors })),
    huggingface: () => read(path, 'README.md') + read(path, 'data', 'train.jsonl'),
  }[format as string];
  const content = decoded ? await decoded() : read(path);
  expect(content).not.toMatch(/SECRET|1999-09|quote/);
  expect(content).toContain(createPseudonym(secret, 'document', 'SECRET'));
  expect(content).toContain(createPseudonym(secret, 'patient', 'SECRET'));
  expect(content).not.toContain(createPseudonym(Buffer.from('two'), 'document', 'SECRET'));
});

test('an export counts its rows and documents', async () => {
  const source = createExportSource([{ answers: [answer(['TB']), answer([])] }, {}]);
  const directory = createTempDirectory();
  expect(await writeExport('xlsx', source, join(directory, 'a'))).toMatchObject({ documents: 2, rows: 3 });
  expect(await writeExport('ris', source, join(directory, 'b'))).toMatchObject({ documents: 2, rows: 2 });
});
