// Each step calls the API as a user would, and updates the model with what the API acknowledged.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createQuote, createText, listMissing, readBackup, readDecisions } from './durability-model.ts';

const NOTE_IDS = ['n0', 'n1', 'n2', 'n3', 'n4', 'n5', 'n6', 'n7'];
const LABELS = ['Yes', 'No'];

const selectItem = (items, index) => items[index % items.length];
const listDocuments = (project) => project.all('SELECT row, id FROM subjects ORDER BY row');

/** Acknowledges the decisions that the project gained since `previousDecisions`. */
function acknowledgeNewDecisions({ model, session }, previousDecisions) {
  const decisions = readDecisions(session.project);
  for (const id of listMissing(decisions, previousDecisions)) model.acknowledge(id, decisions.get(id));
}

async function recordAnswer(api, row, labelIndex, comment) {
  const labels = await api.decisions.labelIds([selectItem(LABELS, labelIndex)]);
  await api.decisions.record({ row, answer: { labels }, comment });
}

/** Imports up to four notes, with labels if `flag` is set. A removed note comes under a new id. */
async function importNotes(context, { index, otherIndex, flag }) {
  const { api, session, model, externalDirectory, runWithFault } = context;
  const ids = NOTE_IDS.slice(index % NOTE_IDS.length).slice(0, 4);
  const records = ids.map((id) => ({
    id: model.removedIds.has(id) ? `renamed-${id}` : id,
    text: createText(id),
    ...(flag && { label: selectItem(LABELS, otherIndex) }),
  }));
  const path = join(externalDirectory, 'notes.jsonl');
  writeFileSync(path, records.map((record) => JSON.stringify(record)).join('\n'));
  const previousDecisions = readDecisions(session.project);
  const { result } = await runWithFault(() => api.imports.run({ paths: [path] }));
  for (const id of ids) model.withdrawnIds.delete(id);
  if (result?.outcome !== 'imported') return;
  const importedIds = ids.filter((id) => !model.removedIds.has(id));
  model.batchContents.set(session.project.value('SELECT id FROM batches WHERE row = ?', result.batch), importedIds);
  for (const id of importedIds) model.documentIds.add(id);
  acknowledgeNewDecisions(context, previousDecisions);
}

/** Answers a document, with a comment that quotes any document. */
async function labelDocument(context, { index, otherIndex, flag }) {
  const { api, session, model, runWithFault } = context;
  const documents = listDocuments(session.project);
  if (!documents.length) return;
  const { row, id } = selectItem(documents, index);
  const comment = `Compare “${createQuote(selectItem(documents, otherIndex).id)}”.`;
  const previousDecisions = readDecisions(session.project);
  if ((await runWithFault(() => recordAnswer(api, row, Number(flag), comment))).error) return;
  const newIds = listMissing(readDecisions(session.project), previousDecisions);
  expect(newIds).toHaveLength(1);
  model.acknowledge(newIds[0], id);
  model.standingAnswers.set(id, newIds[0]);
}

async function undoAnswer(context) {
  const { api, session, model, runWithFault } = context;
  const previousDecisions = readDecisions(session.project);
  const { result } = await runWithFault(() => api.decisions.undo());
  if (!result) return;
  model.standingAnswers.delete(result.documentId);
  acknowledgeNewDecisions(context, previousDecisions);
}

async function quoteInGuidelines({ api, session, runWithFault }, { index }) {
  const document = selectItem(listDocuments(session.project), index);
  if (document) await runWithFault(() => api.team.guidelines.save({ general: `As in "${createQuote(document.id)}".` }));
}

/** It may delete only documents that no other batch contains and, unless `flag` is set, that nobody has answered. */
async function withdrawBatch({ api, session: { project }, model, runWithFault }, { index, flag }) {
  const batches = project.all('SELECT row, id FROM batches WHERE withdrawal IS NULL AND pid IS NULL ORDER BY row');
  const batch = selectItem(batches, index);
  if (!batch) return;
  const retainedIds = new Set([
    ...batches.flatMap(({ id }) => (id === batch.id ? [] : model.batchContents.get(id))),
    ...(flag
      ? []
      : project.values(`SELECT s.id FROM current_decisions cur JOIN decisions c ON c.row = cur.decision
          JOIN subjects s ON s.row = cur.subject WHERE c.batch IS NULL`)),
  ]);
  const { error } = await runWithFault(() => api.imports.withdraw({ batch: batch.row, decidedToo: flag }));
  const remainingIds = new Set(project.values('SELECT id FROM subjects'));
  for (const id of new Set(model.batchContents.get(batch.id)).difference(retainedIds)) {
    model.deleteDocument(id);
    if (!error && !remainingIds.has(id) && !model.removedIds.has(id)) model.withdrawnIds.add(id);
  }
}

/** Removes a document of the project or, if `flag` is set, of a backup. */
async function removeDocument({ api, session: { project }, model, runWithFault }, { index, otherIndex, flag }) {
  const backup = flag && selectItem(await api.backups.list({ path: project.original }), otherIndex);
  const ids = backup ? [...readBackup(backup.path).documentIds] : listDocuments(project).map(({ id }) => id);
  const id = selectItem(ids, index);
  if (!id) return;
  const { error } = await runWithFault(() => api.team.remove({ ids: [id], reason: 'Consent withdrawn' }));
  model.isWipePending = Boolean(error);
  if (!error || (await api.team.removals()).some((removal) => removal.id === id)) model.removeDocument(id);
}

async function createManualBackup({ api, model, runWithFault }) {
  const { result } = await runWithFault(() => api.backups.make());
  if (result) model.manualBackupPaths.push(result);
}

async function restoreBackup({ api, session, model, path, runWithFault }, { index }) {
  const backup = selectItem(await api.backups.list({ path }), index);
  if (!backup) return;
  const contents = readBackup(backup.path);
  // A restore can fail after it has replaced the file. This row tells the two files apart.
  session.project.run(`INSERT OR REPLACE INTO studies VALUES ('before restore', ?)`, String(++model.restoreCount));
  const { error, hasFault } = await runWithFault(() => api.backups.restore({ path, name: backup.name }));
  if (!session.isOpen) await api.projects.open({ path });
  const marker = session.project.value(`SELECT result FROM studies WHERE kind = 'before restore'`);
  if (!error || marker !== String(model.restoreCount)) model.restore(contents);
  if (!hasFault) model.isWipePending = false;
}

/** Sends a work package to a second annotator, who answers one document and returns it. */
async function createReturn({ api, annotator, externalDirectory, returns }, index) {
  const options = { people: ['Coder B'], folder: externalDirectory, passphrase: null, replace: true };
  const [workPackage] = await api.team.packages.write(options).then(
    ({ packages }) => packages,
    (error) => (/No document is left|still running/.test(error.message) ? [] : Promise.reject(error)),
  );
  if (!workPackage) return;
  const basePath = join(externalDirectory, `return-${returns.length}`);
  await annotator.api.team.packages.open({ path: workPackage.path, project: `${basePath}.assay` });
  const { row, id } = selectItem(listDocuments(annotator.session.project), index);
  await recordAnswer(annotator.api, row, index, createQuote(id));
  const { path } = await annotator.api.team.packages.return({ path: `${basePath}.assay-return`, passphrase: null });
  returns.push({ path, decisions: readDecisions(annotator.session.project) });
}

/** Merges a new return or, if `flag` is set, an earlier one. */
async function mergeReturn(context, { index, flag }) {
  const { api, session, model, returns, runWithFault } = context;
  if (!flag || !returns.length) await createReturn(context, index);
  const returned = flag ? selectItem(returns, index) : returns.at(-1);
  if (!returned || (await runWithFault(() => api.team.packages.merge({ paths: [returned.path] }))).error) return;
  const documentIds = listDocuments(session.project).map(({ id }) => id);
  for (const [id, documentId] of returned.decisions) {
    if (documentIds.includes(documentId)) model.acknowledge(id, documentId);
  }
}

async function reopenProject({ api, session, model, path, runWithFault }) {
  const { hasFault } = await runWithFault(() => api.projects.open({ path }));
  if (!session.isOpen) await api.projects.open({ path });
  if (!hasFault) model.isWipePending = false;
}

export const steps = {
  import: importNotes,
  label: labelDocument,
  undo: undoAnswer,
  quote: quoteInGuidelines,
  withdraw: withdrawBatch,
  remove: removeDocument,
  backup: createManualBackup,
  restore: restoreBackup,
  merge: mergeReturn,
  reopen: reopenProject,
};
