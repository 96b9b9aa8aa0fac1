// Usage: node scripts/make-format-1-fixtures.js CHECKOUT
// Writes test/storage/faults/fixtures/format-1 through the API of CHECKOUT, which must be a built checkout of commit 635d1d0.
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync } from 'node:zlib';
import { createRouterClient } from '@orpc/server';

const OUTPUT_DIRECTORY = join(import.meta.dirname, '../test/storage/faults/fixtures/format-1');
const PASSPHRASE = 'fictional ward passphrase';
const DOCUMENT_COUNT = 36;
const DECIDED_COUNT = 28;

const checkout = resolve(process.argv[2]);
const directory = mkdtempSync(join(tmpdir(), 'assay-fixture-'));
process.env.ASSAY_HOME = directory;
process.chdir(directory);
const importModule = (path) => import(pathToFileURL(join(checkout, 'src/main', path)));
const { router } = await importModule('api/router.ts');
const { Workbench } = await importModule('api/workbench.ts');
const { forkLauncher } = await importModule('tensor/child.ts');
const { templates } = await importModule('tasks/templates.ts');
const workbench = new Workbench({ launch: forkLauncher, live: false });
const api = createRouterClient(router, { context: { workbench } });

const FINDINGS = [
  'Sputum culture confirms pulmonary tuberculosis with cavitation.',
  'Admitted with acute heart failure and essential hypertension. Previous deep vein thrombosis.',
  'Asthma with wheeze, eased by an inhaler. No evidence of tuberculosis.',
];
const CODES = [['A15.0'], ['I50.9', 'I10'], ['J45.909']];
const createNote = (index) => ({
  id: `n${index}`,
  // The astral character makes offsets in code points differ from offsets in UTF-16 code units.
  text: `😷 Fictional note ${index}, "café" ward.\nAged ${50 + index}. ${FINDINGS[index % 3]}`,
  patient: `p${index >> 1}`,
  date: '2026-03-04',
  ward: index % 2 ? 'Süd' : '=North',
});
const toJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const saveFixture = (name, bytes) => writeFileSync(join(OUTPUT_DIRECTORY, `${name}.br`), brotliCompressSync(bytes));
const saveFile = (name, path) => saveFixture(name, readFileSync(path));
const setPerson = (name) => api.session.setPerson({ name });

/** Returns the text of each export of the open project, by file name. */
async function readExports() {
  const files = {};
  for (const scope of ['gold', 'decisions']) {
    for (const format of ['jsonl', 'csv']) {
      const path = `${scope}.${format}`;
      await api.exports.write({ format, path, scope, all: true, replace: true });
      files[path] = readFileSync(path, 'utf8');
    }
  }
  return files;
}

/** Returns one of three distinct answers. Its evidence is the last sentence or two of note `index`. */
async function createAnswer(index, variant) {
  const { task } = await api.projects.overview();
  const choice = (index + variant) % 3;
  const ids = task.labels.map(({ id }) => id);
  const labelsByKind = {
    codes: CODES[choice],
    single: [ids[choice % ids.length]],
    multi: ids.slice(choice, choice + 1 + (choice % 2)),
  };
  const labels = labelsByKind[task.kind];
  const { text } = createNote(index);
  const evidence = [{ label: labels[0], start: text.indexOf(FINDINGS[index % 3]), end: text.length }];
  const coding = { release: '2026', principal: labels.at(-1), rejected: ['R05.9'] };
  const presentOnAdmission = Object.fromEntries(labels.map((code, offset) => [code, 'YNUW'[(index + offset) % 4]]));
  return {
    labels,
    evidence,
    coding: task.kind === 'codes' ? { ...coding, presentOnAdmission } : undefined,
    absent: task.template === 'padua' ? ids.slice(5, 7 + choice) : undefined,
  };
}

async function recordDecision(person, index, answer, comment) {
  await setPerson(person);
  const row = await api.documents.find({ id: `n${index}` });
  await api.decisions.record({ row, answer: answer ?? (await createAnswer(index, 0)), comment, seconds: 2 + index });
  return row;
}

async function createProject(template) {
  const path = `${template}.assay`;
  await setPerson('Lead');
  const labels = ['single', 'multi'].includes(template) ? ['infection', 'heart', 'airway'] : [];
  await api.projects.create({ path, template, labels, settings: { blindShare: 0.2 } });
  await api.imports.run({ paths: ['notes.jsonl'] });
  for (let index = 0; index < DECIDED_COUNT - 3; index++) await recordDecision('Coder A', index);
  await recordDecision('Coder A', DECIDED_COUNT - 3, { labels: [] }, 'Nothing applies.');
  await recordDecision('Coder A', DECIDED_COUNT - 2, 'unsure', 'Illegible, "see scan".');
  await recordDecision('Coder A', DECIDED_COUNT - 1);
  await api.decisions.undo();
  // n0: a revision. n1: an undone revision. n2: an agreement. n3: an open conflict. n6: an adjudicated conflict.
  await recordDecision('Coder A', 0, await createAnswer(0, 1));
  await recordDecision('Coder A', 1, await createAnswer(1, 1));
  await api.decisions.undo();
  await recordDecision('Coder B', 2);
  await recordDecision('Coder B', 3, await createAnswer(3, 1));
  const { labels: adjudicated, coding } = await createAnswer(6, 1);
  const row = await recordDecision('Coder B', 6, await createAnswer(6, 1), 'A second reading.');
  await setPerson('Lead');
  await api.team.adjudication.open({ row });
  const { principal, presentOnAdmission } = coding ?? {};
  await api.team.adjudication.record({ row, labels: adjudicated, principal, presentOnAdmission, comment: 'Settled.' });
  await api.team.releases.create({ name: 'v1' });
  // The release must not follow a later change of gold.
  await recordDecision('Coder A', 9, await createAnswer(9, 1));
  await setPerson('Lead');
  return path;
}

async function readRelease(template) {
  const [{ facts }] = await api.team.releases.list();
  await api.team.releases.export({ name: 'v1', folder: `${template}-v1` });
  const readSplit = (split) => [`${split}.jsonl`, readFileSync(join(`${template}-v1`, `${split}.jsonl`), 'utf8')];
  const splits = Object.keys(facts.splits).filter((split) => facts.splits[split]);
  return { checksum: facts.checksum, files: Object.fromEntries(splits.map(readSplit)) };
}

/** Saves a package, the project made from it and its return. Leaves the annotator's project open. */
async function writePackage(name, passphrase) {
  mkdirSync(name);
  const { packages } = await api.team.packages.write({ people: ['Coder C'], folder: name, passphrase, count: 4 });
  saveFile(`${name}-package`, packages[0].path);
  await api.team.packages.open({ path: packages[0].path, project: join(name, 'unpacked.assay'), passphrase });
  const unpacked = await readExports();
  const rows = unpacked['gold.jsonl'].trim().split('\n');
  const [first, second, third] = rows.map((line) => Number(JSON.parse(line).id.slice(1)));
  await recordDecision('Coder C', first, undefined, 'From the package.');
  await recordDecision('Coder C', second, 'unsure');
  await recordDecision('Coder C', third);
  await api.decisions.undo();
  const { path } = await api.team.packages.return({ path: join(name, 'c.assay-return'), passphrase });
  saveFile(`${name}-return`, path);
  return { unpacked, path };
}

async function freezeModel(name, request) {
  await api.models.train(request);
  await api.models.freeze({ output: `${name}.assay-model` });
  saveFile(`${name}-model`, `${name}.assay-model`);
  const predictions = [];
  for await (const chunk of await api.predict({ file: 'new.jsonl' })) predictions.push(...chunk.predictions);
  saveFixture(`${name}-model.json`, JSON.stringify({ input: readFileSync('new.jsonl', 'utf8'), predictions }));
}

const MODELS = {
  tb: {
    auto: { seconds: 5 },
    logistic: { model: 'logistic' },
    'naive-bayes': { model: 'naive-bayes' },
    svm: { model: 'svm' },
    forest: { model: 'forest' },
    'text-cnn': { model: 'text-cnn', device: 'cpu', preLabels: false, parameters: { embedding: 8, filters: 8 } },
  },
  multi: { 'multi-logistic': { model: 'logistic' } },
  padua: { padua: {} },
};

rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
mkdirSync(OUTPUT_DIRECTORY);
writeFileSync('notes.jsonl', toJsonLines(Array.from({ length: DOCUMENT_COUNT }, (_, index) => createNote(index))));
writeFileSync('new.jsonl', toJsonLines([40, 41, 42].map(createNote)));

for (const template of Object.keys(templates)) {
  const path = await createProject(template);
  const expected = { exports: await readExports(), release: await readRelease(template) };
  if (template === 'tb') {
    const backup = await api.backups.make();
    saveFile('tb-backup', backup);
    expected.backupName = basename(backup);
  }
  await api.projects.close();
  saveFile(`${template}-project`, path);

  if (['tb', 'icd', 'padua'].includes(template)) {
    copyFileSync(path, `${template}-copy.assay`);
    await api.projects.open({ path: `${template}-copy.assay` });
    const passphrase = template === 'tb' ? PASSPHRASE : null;
    const { unpacked, path: returnPath } = await writePackage(template, passphrase);
    await api.projects.open({ path: `${template}-copy.assay` });
    await setPerson('Lead');
    await api.team.packages.merge({ paths: [returnPath], passphrase });
    Object.assign(expected, { passphrase, unpacked, merged: await readExports() });
    await api.projects.close();
    saveFile(`${template}-copy`, `${template}-copy.assay`);
  }
  saveFixture(`${template}.json`, JSON.stringify(expected));

  await api.projects.open({ path });
  for (const [name, request] of Object.entries(MODELS[template] ?? {})) await freezeModel(name, request);
}
await workbench.close();
process.chdir(tmpdir());
rmSync(directory, { recursive: true });
