import type { Suggestion } from '../../shared/suggestion.ts';
import type { Connection } from './connection.ts';
import type { Project } from './file.ts';

export function addImportedSuggestion(project: Project, batch: number, document: number, suggestion: Suggestion): void {
  project.run(
    'INSERT OR IGNORE INTO imported_suggestions VALUES (?, ?, ?, ?)',
    document,
    suggestion.source,
    batch,
    JSON.stringify(suggestion),
  );
}

/** Returns the imported suggestions for `document`, newest first. */
export function readImportedSuggestions(project: Connection, document: number): Suggestion[] {
  return project
    .values<string>('SELECT suggestion FROM imported_suggestions WHERE subject = ? ORDER BY rowid DESC', document)
    .map((json) => JSON.parse(json));
}
