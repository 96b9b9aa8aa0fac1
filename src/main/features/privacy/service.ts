import { z } from 'zod';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';
import { formatPlural } from '../../../shared/format.ts';
import type { ListedModel } from '../../../shared/models.ts';
import { describeDeletedBackups, describeRemovalImpact, type RemovalImpact } from '../../../shared/removal.ts';
import type { Session } from '../../sessions/session.ts';
import type { Connection } from '../../storage/connection.ts';
import { readSubject } from '../../storage/documents.ts';
import { toUserError } from '../../storage/errors.ts';
import { finishRemovals, type WipeResult } from '../../storage/files/wiping.ts';
import { computeRemovalImpact, findRemovalTargets } from '../../storage/team/removal-impact.ts';
import { deleteSubjects } from '../../storage/team/removal.ts';
import { retrainModels } from '../training/service.ts';

export { logOutput } from './output-log.ts';

function describeUnfinishedWipe(failures: string[]): string[] {
  return [
    'The wipe is unfinished, so the text may still be in these files:',
    ...failures.map((failure) => `- ${failure}`),
    'Assay tries again each time that the project is opened.',
  ];
}

function runPendingWipes(session: Session): WipeResult {
  const result = finishRemovals(session.project);
  for (const name of result.deletedModelNames) {
    session.addNotice(`The model ${name} was deleted, because it was trained on withdrawn documents. Train it again.`);
  }
  return result;
}

/** Call on opening a project. */
export function resumeWipe(session: Session): void {
  const { failures, deletedBackups } = runPendingWipes(session);
  const lines = [
    ...describeDeletedBackups(deletedBackups),
    ...(failures.length ? describeUnfinishedWipe(failures) : []),
  ];
  if (lines.length) session.addNotice(lines.join('\n'));
}

/** Wipes deleted documents from the files. Call it right after `session.openProject.stopBackgroundWork`. */
export async function wipeFiles(session: Session): Promise<WipeResult> {
  const { project, lock } = session.openProject;
  const result = runPendingWipes(session);
  session.notifyChanged();
  if (lock.detachedReason) return result;
  await lock.writeBack().catch((error: unknown) => {
    result.failures.push(`${project.original}: ${getErrorMessage(toUserError(error))}`);
  });
  return result;
}

/** Trains `deletedModels` again. If the wipe had failures, it then throws an error that starts with `summaryLines`. */
export async function retrainAfterWipe(
  session: Session,
  { failures, deletedBackups }: WipeResult,
  deletedModels: ListedModel[],
  summaryLines: string[],
): Promise<{ models: string[]; deletedBackups: string[] }> {
  const models = await retrainModels(session, deletedModels);
  if (!failures.length) return { models, deletedBackups };
  const lines = [...summaryLines, ...models, ...describeDeletedBackups(deletedBackups)];
  throw new UserError([...lines, ...describeUnfinishedWipe(failures)].join('\n'));
}

/** Only `ids` can name a withdrawn document, which has no row. */
export const selectionSchema = z
  .object({ rows: z.array(z.number().int()).default([]), ids: z.array(z.string()).default([]) })
  .refine(({ rows, ids }) => rows.length + ids.length > 0, 'Name at least one document');

function resolveIds(project: Connection, { rows, ids }: z.infer<typeof selectionSchema>): string[] {
  return [...new Set([...rows.map((row) => readSubject(project, row).id), ...ids])];
}

export function previewRemoval({ project }: Session, input: z.infer<typeof selectionSchema>): RemovalImpact {
  return computeRemovalImpact(project, findRemovalTargets(project, resolveIds(project, input)));
}

export const removeDocumentsSchema = selectionSchema.safeExtend({
  reason: z.string().trim().min(1, 'Say why, for the record').max(500),
});

/**
 * Permanently removes documents. Resolves once the models that were trained on them are retrained, and rejects if a
 * file could not be wiped. Removing an id again repeats its wipe.
 */
export async function removeDocuments(
  session: Session,
  input: z.infer<typeof removeDocumentsSchema>,
): Promise<RemovalImpact & { models: string[]; deletedBackups: string[] }> {
  const { project, annotator } = session;
  session.openProject.requireLock('remove documents');
  const ids = resolveIds(project, input);
  const targets = findRemovalTargets(project, ids);
  // A running job may hold the text in memory, and would write it back.
  await session.openProject.stopBackgroundWork();
  try {
    const impact = computeRemovalImpact(project, targets);
    const deletedModels = deleteSubjects(project, ids, targets, { person: annotator, reason: input.reason });
    const summaryLines = [
      `The removal of ${formatPlural(ids.length, 'document')} is recorded.`,
      ...describeRemovalImpact(impact),
    ];
    const wipe = await wipeFiles(session);
    return { ...impact, ...(await retrainAfterWipe(session, wipe, deletedModels, summaryLines)) };
  } finally {
    session.notifyChanged();
  }
}
