import { type Draft, draftSchema } from '../../shared/draft.ts';
import { readCurrentDecision } from './decisions.ts';
import type { Project } from './file.ts';
import { isSuggestionHidden } from './visibility.ts';

const MAX_DRAFTS_PER_ANNOTATOR = 50;

/**
 * Returns the state that a draft is based on. A decision changes it, which hides the draft, and an undo restores it.
 */
function computeDraftBasis(project: Project, document: number, annotator: string): string {
  return JSON.stringify([
    readCurrentDecision(project, document, annotator)?.id,
    isSuggestionHidden(project, document, annotator),
  ]);
}

export function readDraft(project: Project, document: number, annotator: string): Draft {
  const stored = project.value<string>(
    'SELECT draft FROM drafts WHERE subject = ? AND annotator = ? AND basis = ?',
    ...[document, annotator, computeDraftBasis(project, document, annotator)],
  );
  return (stored && draftSchema.safeParse(JSON.parse(stored)).data) || {};
}

export function saveDraft(project: Project, document: number, annotator: string, draft: Draft): void {
  project.transaction(() => {
    project.run(
      'INSERT OR REPLACE INTO drafts (subject, annotator, basis, draft) VALUES (?, ?, ?, ?)',
      ...[document, annotator, computeDraftBasis(project, document, annotator), JSON.stringify(draft)],
    );
    project.run(
      'DELETE FROM drafts WHERE row IN (SELECT row FROM drafts WHERE annotator = ? ORDER BY row DESC LIMIT -1 OFFSET ?)',
      ...[annotator, MAX_DRAFTS_PER_ANNOTATOR],
    );
  });
}

/** Returns the row of the latest draft of `annotator`, or null if that draft is empty or outdated. */
export function findUnfinishedDocument(project: Project, annotator: string): number | null {
  const document = project.value<number>('SELECT subject FROM drafts WHERE annotator = ? ORDER BY row DESC', annotator);
  return document !== undefined && Object.values(readDraft(project, document, annotator)).some(Boolean)
    ? document
    : null;
}
