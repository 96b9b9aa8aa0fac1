import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const fixturePath = (version: number, role: string, extension: string) =>
  join(import.meta.dirname, 'fixtures', `format-${version}-${role}.${extension}`);

export const tablesOf = (project): string[] =>
  project.values(`SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`);

/** Returns the data that a user can read from the open project. Later versions must return at least this. */
export async function contentsOf(api, project, directory: string) {
  // Before the export, which adds a row to `outputs`.
  const rows = Object.fromEntries(
    tablesOf(project).map((name) => [name, project.value(`SELECT count(*) FROM ${name}`)]),
  );
  const path = join(directory, 'contents.jsonl');
  await api.exports.write({ format: 'jsonl', path, scope: 'decisions', all: true, replace: true });
  const { task, counts, activeModel } = await api.projects.overview();
  return {
    rows,
    ...{ task, counts, activeModel },
    documents: readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    guidelines: await api.team.guidelines.versions(),
    releases: (await api.team.releases.list()).map(({ name }) => name),
    removals: await api.team.removals(),
    routings: await api.routing.list(),
  };
}
