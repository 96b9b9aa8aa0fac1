import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createDirectory, jsonLines, buildPdf, read, readPath, buildZip } from './import-support.ts';

/** The word is at code points 2 to 7, and at UTF-16 units 3 to 8. */
const text = '😷 cough today';
const createWordSpan = (label: string) => ({ label, start: 3, end: 8 });

describe('Label Studio', () => {
  const choice = (...choices: string[]) => ({
    from_name: 'class',
    to_name: 'doc',
    type: 'choices',
    value: { choices },
  });
  const span = (start: number, end: number, quote?: string) => ({
    to_name: 'doc',
    type: 'labels',
    value: { start, end, text: quote, labels: ['TB'] },
  });
  const readTask = (task: object) =>
    read('export.json', JSON.stringify([{ id: 4, data: { ward: '9', doc: text }, ...task }]));

  test('gives each annotator’s answer, a skip as unsure, and predictions as suggestions', async () => {
    const { records } = await readTask({
      annotations: [
        { completed_by: 3, result: [choice('Non-TB')] },
        { completed_by: { email: 'b@example.org' }, result: [], was_cancelled: true },
        { completed_by: 3, result: [choice('TB'), span(2, 7)] },
      ],
      predictions: [{ model_version: 'v2', score: 0.8, result: [choice('Non-TB')] }],
    });
    expect(records).toMatchObject([
      {
        id: '4',
        text,
        metadata: { ward: '9' },
        answers: [
          { annotator: 'b@example.org', unsure: true },
          { annotator: 'Annotator 3', labels: ['TB'], spans: [createWordSpan('TB')] },
        ],
        suggestions: [{ source: 'v2', labels: ['Non-TB'], scores: { 'Non-TB': 0.8 } }],
      },
    ]);
  });

  test('a quote distinguishes UTF-16 from code point offsets, and a span that matches neither is reported', async () => {
    const { records, problems } = await readTask({
      annotations: [{ result: [span(2, 7, 'cough'), span(3, 8, 'cough'), span(0, 5, 'cough'), span(2, 99)] }],
    });
    expect(records[0].answers[0].spans).toEqual([createWordSpan('TB'), createWordSpan('TB')]);
    expect(problems).toEqual(Array(2).fill('warning export.json, record 1 on line 1'));
  });
});

test('doccano names each annotator by file, and an empty list is unseen', async () => {
  const { records } = await read(
    'export.zip',
    buildZip({
      'coder-a.jsonl': jsonLines({ id: 1, text, label: [[2, 7, 'TB']], Comments: [] }, { id: 2, text: 'b', label: [] }),
      'coder-b.jsonl': jsonLines({
        id: 1,
        text,
        entities: [{ label: 'Non-TB', start_offset: 2, end_offset: 7 }],
        relations: [],
      }),
      'coder-c.jsonl': jsonLines({ id: 1, data: text, label: ['TB'] }),
    }),
  );
  expect(records.map(({ answers }) => answers)).toMatchObject([
    [{ annotator: 'coder-a', labels: ['TB'], spans: [createWordSpan('TB')] }],
    [],
    [{ annotator: 'coder-b', labels: ['Non-TB'], spans: [createWordSpan('Non-TB')] }],
    [{ annotator: 'coder-c', labels: ['TB'] }],
  ]);
});

test('Prodigy: only an accepted answer is a label, and one without an answer is a suggestion', async () => {
  const { records, problems, ids } = await read(
    'db.jsonl',
    jsonLines(
      { text, accept: ['TB'], answer: 'accept', spans: [{ start: 2, end: 7, label: 'TB' }], _annotator_id: 'a' },
      { text, label: 'TB', answer: 'reject', _annotator_id: 'b' },
      { text, label: 'TB', answer: 'ignore', _annotator_id: 'c' },
      { text, accept: ['TB'] },
    ),
  );
  expect(records).toMatchObject([
    { answers: [{ annotator: 'a', labels: ['TB'], spans: [createWordSpan('TB')] }] },
    { answers: [], suggestions: [], metadata: { rejected_label: 'TB' } },
    { answers: [{ annotator: 'c', labels: [], unsure: true }] },
    { answers: [], suggestions: [{ labels: ['TB'] }] },
  ]);
  expect([problems, new Set(ids).size]).toEqual([['warning db.jsonl, line 2'], 1]);
});

describe('brat', () => {
  test('gives spans in code points, with a linked code as the label unless the type is one', async () => {
    const directory = createDirectory({
      'a.txt': text,
      'a.ann':
        'T1\tDisease 2 7\tcough\r\nN1\tReference T1 ICD10CM:R05.9\tCough\r\nT2\tDisease 8 13\ttoday\r\nA1\tNegation T2\r\n',
      'b.txt': 'unseen',
      'b.ann': '',
    });
    expect((await readPath(directory)).records).toMatchObject([
      { id: 'a', answers: [{ labels: ['R05.9'], spans: [createWordSpan('R05.9')] }] },
      { id: 'b', answers: [] },
    ]);
    expect((await readPath(join(directory, 'a.txt'), { labels: ['disease'] })).records).toMatchObject([
      { answers: [{ labels: ['Disease'] }] },
    ]);
  });

  test('treats directories with the same text as annotators', async () => {
    const directory = createDirectory({
      'a/n.txt': text,
      'a/n.ann': 'T1\tTB 2 7\tcough',
      'b/n.txt': text,
      'b/n.ann': 'T1\tFlu 2 7\tcough',
    });
    expect((await readPath(directory)).records).toMatchObject([
      { id: 'n', answers: [{ annotator: 'a' }] },
      { id: 'n', answers: [{ annotator: 'b' }] },
    ]);
  });
});

describe('FHIR', () => {
  const createResource = (id: string, attachment: object, rest = {}) => ({
    resourceType: 'DocumentReference',
    id,
    status: 'current',
    content: [{ attachment }],
    ...rest,
  });
  const createAttachment = (contentType: string, content: string, encoding: BufferEncoding = 'utf8') => ({
    contentType,
    data: Buffer.from(content, encoding).toString('base64'),
  });

  test('decodes attachments, keeps the patient, and reports omitted resources', async () => {
    const { records, problems } = await read(
      'DocumentReference.ndjson',
      jsonLines(
        createResource('a', createAttachment('text/plain; charset=utf-16le', 'Café', 'utf16le'), {
          subject: { reference: 'Patient/7' },
          date: '2024-02-01T08:00:00Z',
        }),
        createResource('b', createAttachment('text/html', '<h1>Plan</h1><p>Rest &amp; fluids</p>')),
        createResource('c', createAttachment('application/pdf', buildPdf('No cavity.'))),
        createResource('d', { contentType: 'text/plain', url: 'Binary/4' }),
        createResource('e', createAttachment('text/plain', 'Wrong patient'), { status: 'entered-in-error' }),
        createResource('f', { contentType: 'text/plain', data: 'not, base64!' }),
      ),
      { keepGoing: true },
    );
    expect(records).toMatchObject([
      { id: 'a', text: 'Café', patient: 'Patient/7', date: '2024-02-01' },
      { text: 'Plan\n\nRest & fluids' },
      { text: 'No cavity.' },
    ]);
    expect(problems.map((problem) => problem.replace(/ .*line/, ''))).toEqual(['empty 4', 'skipped 5', 'rejected 6']);
  });

  test('reads the entries of a Bundle', async () => {
    const bundle = {
      resourceType: 'Bundle',
      entry: [
        { resource: { resourceType: 'Patient' } },
        { resource: createResource('a', createAttachment('text/plain', 'Cough')) },
      ],
    };
    expect((await read('bundle.json', JSON.stringify(bundle))).texts).toEqual(['Cough']);
  });
});
