import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createFile } from '../../formats/import-support.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startSession } from '../../support/session.ts';
import { openPackageCopy } from '../team/support.ts';

const NOTES = [
  { id: 'n2', encounter: 'E1', patient: 'P1', date: '2026-03-05', text: 'Sputum grew tuberculosis.', ward: 'B' },
  { id: 'n3', encounter: 'E2', patient: 'P1', date: '2026-07-01', text: 'Ankle sprain on a ladder.' },
  { id: 'n1', encounter: 'E1', patient: 'P1', date: '2026-03-04', text: 'Cough 😷 for zygomatic weeks.', ward: 'A' },
  { id: 'n4', encounter: 'E3', patient: 'P2', text: 'Routine visit.' },
];
const E1_TEXT = `=== n1, 2026-03-04 ===\n${NOTES[2].text}\n\n=== n2, 2026-03-05 ===\n${NOTES[0].text}`;

const writeRows = (rows) => createFile('notes.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));

async function createUnitProject(unit, template = 'tb') {
  const directory = createTempDirectory();
  const path = join(directory, 'unit.assay');
  const { api } = startSession();
  await api.projects.create({ path, template, unit, settings: { blindShare: 0 } });
  const importRows = (rows, request = {}) => api.imports.run({ paths: [writeRows(rows)], ...request });
  const openSubject = async (id, client = api) => client.documents.open({ row: await client.documents.find({ id }) });
  const exportPath = join(directory, 'export.jsonl');
  const exportRows = async () => {
    await api.exports.write({ format: 'jsonl', scope: 'gold', path: exportPath, all: true, replace: true });
    return JSON.parse(`[${readFileSync(exportPath, 'utf8').trim().replaceAll('\n', ',')}]`);
  };
  return { directory, path, exportPath, api, importRows, openSubject, exportRows };
}

describe('grouping', () => {
  test('an encounter is its documents by date, from any file of the import', async () => {
    const { api, openSubject } = await createUnitProject('encounter');
    const paths = [writeRows(NOTES.slice(0, 2)), writeRows(NOTES.slice(2))];
    expect(await api.imports.run({ paths })).toMatchObject({ added: 3, problems: [] });
    const subject = await openSubject('E1');
    expect(subject).toMatchObject({ text: E1_TEXT, patient: 'P1', date: '2026-03-05' });
    expect(subject.metadata).toEqual({ encounter: 'E1', ward: 'B' });
    expect((await openSubject('E2')).group).toBe(subject.group);
    expect((await openSubject('E3')).text).toBe('=== n4 ===\nRoutine visit.');
  });

  test.for([
    ['document', ['n1', 'n2', 'n3', 'n4']],
    ['encounter', ['E1', 'E2', 'E3']],
    ['patient', ['P1', 'P2']],
  ])('predict and export give one row for each %s', async ([unit, expectedIds]) => {
    const { api, importRows, exportRows } = await createUnitProject(unit);
    await importRows(NOTES);
    const rows = await exportRows();
    const chunks = await Array.fromAsync(await api.predict({ file: writeRows(NOTES) }));
    const predictions = chunks.flatMap((chunk) => chunk.predictions);
    expect([rows, predictions].map((list) => list.map(({ id }) => id).sort())).toEqual([expectedIds, expectedIds]);
    const { id, evidence } = predictions.find(({ labels }) => labels.includes('TB'));
    const codePoints = [...rows.find((row) => row.id === id).text];
    expect(codePoints.slice(evidence[0].start, evidence[0].end).join('')).toBe('tuberculosis');
  });

  test('a row without the grouping column, and rows that contradict one another, are reported', async () => {
    const { api, importRows } = await createUnitProject('encounter');
    const rows = [...NOTES, { id: 'n5', text: 'No encounter.' }, { ...NOTES[3], id: 'n6', patient: 'P3' }];
    expect(await importRows(rows)).toMatchObject({
      outcome: 'questions',
      problems: [
        { place: expect.stringContaining('line 5'), cause: expect.stringContaining('it has no encounter') },
        { cause: 'encounter “E3” cannot be read: its rows differ on the patient.' },
      ],
    });
    expect(await importRows(rows, { skipRejected: true })).toMatchObject({ added: 2, rejected: 2 });
    const predict = async () => Array.fromAsync(await api.predict({ file: writeRows(rows) }));
    await expect(predict()).rejects.toThrow('it has no encounter');
  });
});

describe('imported labels', () => {
  test('labels are united, spans follow their document, and an export imports again unchanged', async () => {
    const { api, importRows, openSubject, exportRows, exportPath } = await createUnitProject('encounter', 'multi');
    const labelled = [
      { ...NOTES[0], labels: ['TB'], spans: [{ label: 'TB', start: 12, end: 24 }] },
      { ...NOTES[2], labels: ['Cough'] },
    ];
    expect(await importRows(labelled)).toMatchObject({ added: 1, decisions: 1, problems: [] });
    const [{ start, end }] = (await openSubject('E1')).decision.answer.evidence;
    expect(E1_TEXT.slice(start, end)).toBe('tuberculosis');
    expect(await exportRows()).toMatchObject([{ id: 'E1', text: E1_TEXT, labels: ['TB', 'Cough'] }]);
    expect(await api.imports.run({ paths: [exportPath] })).toMatchObject({ added: 0, present: 1, decisions: 0 });
  });

  test('a label on only some documents is reported, and two labels for a single choice are rejected', async () => {
    const { importRows } = await createUnitProject('encounter');
    const first = { ...NOTES[0], label: 'TB' };
    expect(await importRows([first, { ...NOTES[2], label: 'Non-TB' }])).toMatchObject({ rejected: 1 });
    expect(await importRows([first, NOTES[2]])).toMatchObject({
      decisions: 1,
      problems: [{ kind: 'warning', cause: expect.stringContaining('labels on 1 of its 2 documents') }],
    });
  });
});

describe('a subject never changes', () => {
  test('a later import cannot add to it or label part of it, but may repeat it whole', async () => {
    const { api, importRows, openSubject } = await createUnitProject('encounter');
    const { batch } = await importRows(NOTES);
    const extra = { ...NOTES[0], id: 'n0', date: '2026-03-01', text: 'An earlier note.' };
    for (const rows of [[extra], [...NOTES, extra], [{ ...NOTES[0], label: 'TB' }]]) {
      expect(await importRows(rows)).toMatchObject({
        outcome: 'questions',
        problems: [{ cause: expect.stringContaining('already has the encounter “E1”, with other documents') }],
      });
    }
    expect((await openSubject('E1')).text).toBe(E1_TEXT);

    expect(await importRows([NOTES[2], NOTES[0]])).toMatchObject({ added: 0, present: 1 });
    expect(await api.imports.withdraw({ batch })).toMatchObject({ removed: 2, transferred: 1 });
    expect((await openSubject('E1')).text).toBe(E1_TEXT);
  });

  test('a removal deletes the whole subject, and rejects the id of one of its documents', async () => {
    const { api, path, importRows, exportRows } = await createUnitProject('encounter');
    await importRows(NOTES);
    const reason = 'Consent withdrawn';
    await expect(api.team.remove({ ids: ['n1'], reason })).rejects.toThrow('part of the encounter “E1”');
    expect(readFileSync(`${path}-wal`).includes('zygomatic')).toBe(true);
    await api.team.remove({ ids: ['E1'], reason });
    expect([path, `${path}-wal`].some((file) => readFileSync(file).includes('zygomatic'))).toBe(false);
    expect(await importRows(NOTES)).toMatchObject({ added: 0, skipped: 1 });
    expect((await exportRows()).map(({ id }) => id)).toEqual(['E2', 'E3']);
  });

  test('a work package carries its unit and documents, and its offsets merge back', async () => {
    const { api, directory, importRows, openSubject, exportRows } = await createUnitProject('patient');
    await importRows(NOTES);
    const { packages } = await api.team.packages.write({ people: ['B'], folder: directory, passphrase: null });
    const copy = await openPackageCopy(directory, packages[0]);
    expect((await copy.api.projects.overview()).form.unit).toBe('patient');
    const { row, text, metadata } = await openSubject('P1', copy.api);
    expect(await openSubject('P1')).toMatchObject({ text, metadata });
    await expect(copy.api.team.remove({ ids: ['n1'], reason: 'Test' })).rejects.toThrow('part of the patient “P1”');

    const [label] = await copy.api.decisions.labelIds(['TB']);
    const start = text.indexOf('tuberculosis');
    await copy.api.decisions.record({
      row,
      answer: { labels: [label], evidence: [{ label, start, end: start + 12 }] },
    });
    await api.team.packages.merge({ paths: [await copy.send()] });
    expect((await exportRows())[0]).toMatchObject({ id: 'P1', labels: ['TB'], evidence: [{ quote: 'tuberculosis' }] });
  });
});
