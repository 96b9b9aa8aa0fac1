// What a removal would touch. A withdrawn document is no longer in the project, so the backups are searched too.
import { UserError } from '../../../shared/errors.ts';
import type { RemovalImpact } from '../../../shared/removal.ts';
import type { Connection } from '../connection.ts';
import { findContainingSubject } from '../documents.ts';
import { readUnit } from '../form.ts';
import { type Project, readCopy } from '../file.ts';
import { listAllBackups } from '../files/backup-search.ts';
import { listModelsWithTexts } from '../models.ts';
import { findOutputs } from './output-log.ts';
import { previewRedaction } from './redaction.ts';
import { listRemovals, matchesRemoval, readRemovalTargets, type RemovalTarget, wasRemoved } from './removal.ts';
import { deriveHandle } from '../handle.ts';

const buildInListSql = (parameter: string): string => `IN (SELECT value FROM json_each(:${parameter}))`;

/** Runs `query` on each backup that can be read. The wipe reports those that cannot. */
function queryBackups<Row>(project: Project, query: (backup: Connection) => Row[]): Row[] {
  return listAllBackups(project).backups.flatMap(({ path }) => {
    try {
      using backup = readCopy(deriveHandle(project.handle, path));
      return query(backup);
    } catch {
      return [];
    }
  });
}

/** Reads the documents with `ids` from the project or else its backups. An id that was removed before may have none. */
export function findRemovalTargets(project: Project, ids: string[]): RemovalTarget[] {
  const present = readRemovalTargets(project, ids);
  const absentIds = new Set(ids).difference(new Set(present.map(({ id }) => id)));
  const backedUp = absentIds.size ? queryBackups(project, (file) => readRemovalTargets(file, [...absentIds])) : [];
  for (const id of absentIds.difference(new Set(backedUp.map(({ id }) => id)))) {
    const subjectId = findContainingSubject(project, id);
    if (subjectId !== undefined) {
      const unit = readUnit(project);
      throw new UserError(
        `The document “${id}” is part of the ${unit} “${subjectId}”, whose decisions and offsets cover all its documents. ` +
          `Remove the whole ${unit}, by the id “${subjectId}”. Nothing was changed.`,
      );
    }
    if (!wasRemoved(project, id)) {
      throw new UserError(`There is no document “${id}” in ${project.original}, or in a backup that can be read.`);
    }
  }
  // Retrying a pending wipe must not extend it to an unrelated document with the same id.
  const pendingRemovals = listRemovals(project).filter(({ wiped }) => !wiped);
  const isTarget = (document: RemovalTarget): boolean =>
    pendingRemovals.every((removal) => removal.id !== document.id || matchesRemoval(removal, document));
  return [...present, ...backedUp.filter(isTarget)];
}

function findRelated(project: Project, targets: RemovalTarget[]): RemovalImpact['related'] {
  const parameters = {
    ids: JSON.stringify(targets.map(({ id }) => id)),
    patients: JSON.stringify(targets.flatMap(({ patient }) => patient ?? [])),
    hashes: JSON.stringify(targets.map(({ textHash }) => textHash)),
  };
  const query = (file: Connection): { row: number; id: string }[] =>
    file.all(
      `SELECT row, id FROM subjects WHERE (patient ${buildInListSql('patients')} OR text_hash ${buildInListSql('hashes')})
         AND NOT id ${buildInListSql('ids')} ORDER BY row`,
      parameters,
    );
  // An id that the project has reused for an unrelated document must not be offered.
  const backedUpIds = [...new Set(queryBackups(project, query).map(({ id }) => id))].filter(
    (id) => !wasRemoved(project, id) && !project.value('SELECT 1 FROM subjects WHERE id = ?', id),
  );
  return [...query(project), ...backedUpIds.map((id) => ({ row: null, id }))];
}

export function computeRemovalImpact(project: Project, targets: RemovalTarget[]): RemovalImpact {
  const ids = { ids: JSON.stringify(targets.map(({ id }) => id)) };
  const isTarget = `subject IN (SELECT row FROM subjects WHERE id ${buildInListSql('ids')})`;
  const textHashes = targets.map(({ textHash }) => textHash);
  const { orphanedDirectories, projectCopies } = listAllBackups(project);
  return {
    related: findRelated(project, targets),
    releases: project.values(
      `SELECT name FROM releases WHERE row IN (SELECT release FROM released_answers WHERE ${isTarget}) ORDER BY row`,
      ids,
    ),
    sentTo: project.values(`SELECT DISTINCT annotator FROM assignments WHERE ${isTarget} ORDER BY 1`, ids),
    frozenModels: listModelsWithTexts(project, textHashes).flatMap(({ name, frozen }) => (frozen ? name : [])),
    ...previewRedaction(project, targets),
    outputs: findOutputs(project, textHashes),
    orphanedDirectories,
    projectCopies,
  };
}
