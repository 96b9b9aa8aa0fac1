import { isDeepStrictEqual } from 'node:util';
import type { Guidelines } from '../../../shared/team.ts';
import type { Connection, WritingConnection } from '../connection.ts';

export interface GuidelinesVersion extends Guidelines {
  version: number;
  person: string;
  savedAt: string;
}

/** Newest first. */
export function listGuidelines(project: Connection): GuidelinesVersion[] {
  return project
    .all<Omit<GuidelinesVersion, 'labels'> & { labels: string }>(
      'SELECT version, general, labels, annotator AS person, saved_at AS savedAt FROM guidelines ORDER BY version DESC',
    )
    .map((row) => ({ ...row, labels: JSON.parse(row.labels) }));
}

export function insertGuidelines(project: WritingConnection, saved: GuidelinesVersion): void {
  const { version, general, labels, person: annotator, savedAt } = saved;
  project.run(
    'INSERT INTO guidelines VALUES (?, ?, ?, ?, ?)',
    version,
    general,
    JSON.stringify(labels),
    annotator,
    savedAt,
  );
}

/** Adds a version, unless `draft` equals the latest. Returns the current version number, or 0 if there is none. */
export function saveGuidelines(project: WritingConnection, draft: Guidelines, annotator: string): number {
  const labels = draft.labels
    .map((entry) => ({ ...entry, examples: entry.examples.filter(Boolean) }))
    .filter(({ description, examples }) => description || examples.length)
    .sort((a, b) => a.label.localeCompare(b.label));
  return project.transaction(() => {
    const [last = { version: 0, general: '', labels: [] }] = listGuidelines(project);
    if (last.general === draft.general && isDeepStrictEqual(last.labels, labels)) return last.version;
    const version = last.version + 1;
    insertGuidelines(project, {
      version,
      general: draft.general,
      labels,
      person: annotator,
      savedAt: new Date().toISOString(),
    });
    return version;
  });
}
