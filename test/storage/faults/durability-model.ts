// The operations acknowledged to the user so far, and the invariants that follow from them.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { readCopy } from '../../../src/main/storage/file.ts';
import { listBackups } from '../../../src/main/storage/files/backups.ts';
import { findFilesContaining } from './support.ts';

/** The sentence that comments and guidelines quote. Both of its long words occur in no other note. */
export const createQuote = (id) => `quotedhead${id}x was seen with quotedtail${id}x`;
/** Notes fill most of a database page, so that a full disk affects imports. */
export const createText = (id) => `${createQuote(id)}. ${`bodyword${id}x `.repeat(500)}`;

/** Returns the document id of each decision in `file`, by decision id. */
export function readDecisions(file) {
  const rows = file.all('SELECT c.id, s.id AS documentId FROM decisions c JOIN subjects s ON s.row = c.subject');
  return new Map(rows.map(({ id, documentId }) => [id, documentId]));
}

export function readBackup(path) {
  using file = readCopy({ path });
  return { decisions: readDecisions(file), documentIds: new Set(file.values('SELECT id FROM subjects')) };
}

export const listMissing = (expected, actual) => [...expected.keys()].filter((key) => !actual.has(key));

export class DurabilityModel {
  /** Acknowledged decisions that must be in the project: document ids by decision id. */
  decisions = new Map();
  /** Those that a restore took out of the project, which some backup must hold. */
  displacedDecisions = new Map();
  /** The user's latest answers in the window, which must be current: decision ids by document id. */
  standingAnswers = new Map();
  documentIds = new Set();
  removedIds = new Set();
  /** Documents whose withdrawal succeeded, and that have not come back. */
  withdrawnIds = new Set();
  /** The document ids in each imported file, by batch id. */
  batchContents = new Map();
  manualBackupPaths = [];
  restoreCount = 0;
  /** Set by a removal that failed, until an opening without faults. */
  isWipePending = false;

  /** Records that the user deleted document `id`, with its decisions. */
  deleteDocument(id) {
    this.documentIds.delete(id);
    this.standingAnswers.delete(id);
    for (const [decisionId, documentId] of this.decisions) if (documentId === id) this.decisions.delete(decisionId);
  }

  removeDocument(id) {
    this.deleteDocument(id);
    this.removedIds.add(id);
    for (const [decisionId, documentId] of this.displacedDecisions) {
      if (documentId === id) this.displacedDecisions.delete(decisionId);
    }
  }

  restore({ decisions, documentIds }) {
    for (const [id, documentId] of this.decisions) if (!decisions.has(id)) this.displacedDecisions.set(id, documentId);
    this.decisions = new Map();
    for (const [id, documentId] of decisions) this.acknowledge(id, documentId);
    this.documentIds = documentIds;
    this.standingAnswers.clear();
    this.withdrawnIds = this.withdrawnIds.difference(documentIds);
    for (const id of this.removedIds) this.removeDocument(id);
  }

  acknowledge(decisionId, documentId) {
    this.decisions.set(decisionId, documentId);
    this.displacedDecisions.delete(decisionId);
  }

  checkNothingLost(project) {
    const decisions = readDecisions(project);
    const documentIds = new Set(project.values('SELECT id FROM subjects'));
    const currentIds = project.values('SELECT id FROM decisions WHERE row IN (SELECT decision FROM current_decisions)');
    expect(listMissing(this.decisions, decisions), 'lost decisions').toEqual([]);
    expect(listMissing(this.documentIds, documentIds), 'lost documents').toEqual([]);
    expect(listMissing(new Set(this.standingAnswers.values()), new Set(currentIds)), 'replaced answers').toEqual([]);
    expect(
      this.manualBackupPaths.filter((path) => !existsSync(path)),
      'lost manual backups',
    ).toEqual([]);

    let missingIds = listMissing(this.displacedDecisions, decisions);
    for (const { path } of listBackups(project.original)) {
      if (missingIds.length) missingIds = listMissing(new Set(missingIds), readBackup(path).decisions);
    }
    expect(missingIds, 'decisions that no backup holds').toEqual([]);
  }

  checkNothingLeaked(project, directory) {
    const recordedIds = new Set(project.values('SELECT id FROM removals'));
    expect(listMissing(this.removedIds, recordedIds), 'forgotten removals').toEqual([]);
    const findFiles = (prefix, ids) =>
      ids.size ? findFilesContaining(directory, new RegExp(`${prefix}(${[...ids].join('|')})x`)) : [];
    // The project may admit an unfinished wipe only while the user has been told of one.
    const pendingIds = new Set(this.isWipePending ? project.values('SELECT id FROM removals WHERE NOT wiped') : []);
    const wipedIds = this.removedIds.difference(pendingIds);
    expect(findFiles('(quotedhead|quotedtail|bodyword)', wipedIds), 'files with removed text').toEqual([]);
    const withdrawnFiles = findFiles('bodyword', this.withdrawnIds).filter((name) => !/-backups|\.partial-/.test(name));
    expect(withdrawnFiles, 'files with withdrawn text').toEqual([]);
  }
}
