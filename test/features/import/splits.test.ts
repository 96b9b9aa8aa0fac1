import { describe, expect, test } from 'vitest';
import { recoverImports } from '../../../src/main/features/import/write-import.ts';
import { readGold } from '../../../src/main/storage/gold.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { createFile, jsonLines } from '../../formats/import-support.ts';
import { startImportProject } from './support.ts';

const settings = { blindShare: 0.1 };

function createSentenceSource(seed: number) {
  const random = createSeededRandom(seed);
  const createWord = () => `w${Math.floor(random() * 3000)}`;
  return (count: number) => Array.from({ length: count }, () => `${Array.from({ length: 12 }, createWord).join(' ')}.`);
}

/** Notes with ids `PATIENT-DAY` and no patient field. Each replaces two of the previous day's ten sentences. */
function createCopyForwardNotes(patientCount: number, dayCount: number, template = '') {
  const createSentences = createSentenceSource(1);
  return Array.from({ length: patientCount }, (_, patient) => {
    const sentences = createSentences(8 + 2 * dayCount);
    return Array.from({ length: dayCount }, (_, day) => ({
      id: `${patient}-${day}`,
      text: `${template} Day ${day}. ${sentences.slice(2 * day, 2 * day + 10).join(' ')}`,
      label: patient % 2 ? 'TB' : 'Non-TB',
    }));
  }).flat();
}

async function startWithImporter() {
  const started = await startImportProject('tb', { settings });
  const { api, project } = started;
  return {
    ...started,
    importNotes: (notes) => api.imports.run({ paths: [createFile('notes.jsonl', jsonLines(...notes))] }),
    countGroups: () => project.value('SELECT count(DISTINCT coalesce(group_row, row)) FROM subjects'),
    /** The patients that have gold on `side` of the blind sample. */
    listPatients: (side) =>
      new Set(
        readGold(project, side).map(
          ({ row }) => project.value('SELECT id FROM subjects WHERE row = ?', row).split('-')[0],
        ),
      ),
  };
}

describe('copy-forward notes without a patient column', () => {
  test.each([
    ['alone', ''],
    ['inside a template', createSentenceSource(2)(10).join(' ')],
  ])('stay on one side of the blind sample, %s', async (_, template) => {
    const { importNotes, countGroups, listPatients } = await startWithImporter();
    const summary = await importNotes(createCopyForwardNotes(40, 5, template));
    expect(summary).toMatchObject({ lacksPatients: true, lacksBlindSample: false });
    expect([countGroups(), listPatients('blind').size, listPatients('trainable').size]).toEqual([40, 4, 36]);
  });

  test('join the groups of an earlier import', async () => {
    const { importNotes, countGroups, listPatients } = await startWithImporter();
    const notes = createCopyForwardNotes(40, 2);
    await importNotes(notes.filter(({ id }) => id.endsWith('-0')));
    await importNotes(notes.filter(({ id }) => id.endsWith('-1')));
    expect([countGroups(), listPatients('blind').size, listPatients('trainable').size]).toEqual([40, 4, 36]);
  });

  test('of format 1 are grouped on opening, and nothing is learned from the copies of a blind one', async () => {
    const { importNotes, countGroups, listPatients, project } = await startWithImporter();
    await importNotes(createCopyForwardNotes(10, 3));
    // The state that the migration leaves: no sketches, no groups, and a sample that was drawn by document.
    project.database.exec(`DELETE FROM sketches; UPDATE near_duplicate_search SET last_subject = 0;
      UPDATE subjects SET group_row = NULL, blind = id IN ('0-1', '7-2')`);
    await recoverImports(project);
    expect([countGroups(), [...listPatients('blind')], listPatients('trainable').size]).toEqual([10, ['0', '7'], 8]);
  });

  test('are left out of a simulation’s test file if its pool has an earlier note', async () => {
    const { api } = await startImportProject('tb');
    const notes = createCopyForwardNotes(6, 2);
    const [file, testFile] = [notes.slice(0, 7), notes.slice(7)].map((part) =>
      createFile('notes.jsonl', jsonLines(...part)),
    );
    const { notices } = await api.simulation.run({ file, test: testFile });
    expect(notices).toContainEqual(expect.stringContaining('Left out of the test: 1 document'));
  });

  test('are left out of the evaluation of a file if the model learned from an earlier note', async () => {
    const { api } = await startImportProject('tb');
    const notes = createCopyForwardNotes(30, 2);
    const writeNotes = (selected) => createFile('notes.jsonl', jsonLines(...selected));
    await api.imports.run({ paths: [writeNotes(notes.slice(0, 40).filter(({ id }) => id.endsWith('-0')))] });
    const file = writeNotes(notes.filter(({ id }) => id.endsWith('-1')));
    const { judged, remarks } = await api.evaluation.evaluate({ file });
    expect(judged.map(({ id }) => id)).toEqual(Array.from({ length: 10 }, (_, index) => `${20 + index}-1`));
    expect(remarks).toContainEqual(expect.stringContaining('Left out: 20 records'));
  });
});

test('reports that share only a template are not grouped', async () => {
  const { importNotes, countGroups, project } = await startWithImporter();
  const createSentences = createSentenceSource(3);
  const templates = [createSentences(20).join(' '), createSentences(20).join(' ')];
  await importNotes(
    Array.from({ length: 200 }, (_, id) => ({ id, text: `${templates[id % 2]} ${createSentences(2)}` })),
  );
  expect([countGroups(), project.value('SELECT sum(blind) FROM subjects')]).toEqual([200, 20]);
});

test('a chain of partial copies never grows past a tenth of the project', async () => {
  const { importNotes, project } = await startWithImporter();
  const sentences = createSentenceSource(4)(1210);
  await importNotes(
    Array.from({ length: 300 }, (_, id) => ({ id, text: sentences.slice(4 * id, 4 * id + 10).join(' ') })),
  );
  const sizes = project.values('SELECT count(*) FROM subjects GROUP BY coalesce(group_row, row)');
  expect(Math.max(...sizes)).toSatisfy((size) => size > 10 && size <= 30);
});

test('an import says when its blind sample is empty', async () => {
  const { importNotes } = await startWithImporter();
  const notes = Array.from({ length: 50 }, (_, id) => ({ id, text: `Note ${id}`, patient: `p${id % 2}` }));
  expect(await importNotes(notes)).toMatchObject({ lacksPatients: false, lacksBlindSample: true });
});

describe('a patient column', () => {
  test('is kept when it is also chosen as the id', async () => {
    const { run, project } = await startImportProject('tb');
    await run('mrn,text\n7001,Cavity\n', { columns: { id: 'mrn' } });
    expect(project.all('SELECT id, patient FROM subjects')).toEqual([{ id: '7001', patient: '7001' }]);
  });

  test('fills in and groups documents that were imported without one, and never overwrites a patient', async () => {
    const { run, project } = await startImportProject('tb');
    await run('id,text,patient\na,One,\nb,Two,p\nc,Three,q\n');
    expect(await run('id,text,patient\na,One,p\nc,Three,r\n')).toMatchObject({ patientsFilled: 1 });
    expect(project.values('SELECT patient || coalesce(group_row, row) FROM subjects ORDER BY row')).toEqual([
      'p1',
      'p1',
      'q3',
    ]);
  });
});
