import { getLabelName } from '../../../src/shared/task.ts';
import { createFile } from '../../formats/import-support.ts';
import { startProject } from '../../support/session.ts';

export async function startImportProject(template: string, options = {}) {
  const started = await startProject(template, [], options);
  const { api, project } = started;
  return {
    ...started,
    run: (content: string, request = {}) => api.imports.run({ paths: [createFile('notes.csv', content)], ...request }),
    count: (table: string) => project.value(`SELECT count(*) FROM ${table}`),
    rowOf: (id: string) => project.value('SELECT row FROM subjects WHERE id = ?', id),
    labels: async () => (await api.projects.overview()).task.labels.map(({ name }) => name),
    /** Each current decision, as `id annotator labels`. */
    async standing() {
      const { task } = await api.projects.overview();
      const rows = project.all(
        `SELECT s.id, c.annotator AS person, coalesce(answers -> 'label', '{"labels":[]}') AS answer FROM current_decisions cur JOIN decisions c ON c.row = decision JOIN subjects s ON s.row = cur.subject ORDER BY s.row, c.annotator`,
      );
      return rows.map(
        ({ id, person, answer }) =>
          `${id} ${person} ${JSON.parse(answer).labels.map((label) => getLabelName(task, label))}`,
      );
    },
  };
}

/** More than one transaction's worth of documents. */
export const createLargeCsv = (count: number, label = '') =>
  `id,text,label\n${Array.from({ length: count }, (_, id) => `n${id},note ${id},${label}\n`).join('')}`;
