import { join } from 'node:path';
import { readTask } from '../../../src/main/storage/task.ts';
import { getLabelName } from '../../../src/shared/task.ts';
import { startProject, startSession } from '../../support/session.ts';

export const createNotes = (count: number) =>
  Array.from({ length: count }, (_, n) => `Fictional note number ${n + 1}.`);

/** Records a decision by label names, or "unsure", as the named person. */
export async function recordAnswer(api, name, row, labels, details = {}) {
  await api.session.setAnnotator({ name });
  const input = labels === 'unsure' ? labels : { labels: await api.decisions.labelIds([labels].flat()) };
  return api.decisions.record({ row, answer: input, ...details });
}

/** By document id: its state, or for gold its provenance and label names. */
export function readOutcomeSummaries(project) {
  const task = readTask(project);
  return Object.fromEntries(
    project
      .all('SELECT id, state, answer, provenance FROM outcomes JOIN subjects ON row = subject')
      .map(({ id, state, answer: recordAnswer, provenance }) => [
        id,
        recordAnswer
          ? `${provenance} ${JSON.parse(recordAnswer).labels.map((label) => getLabelName(task, label))}`
          : state,
      ]),
  );
}

/** A project with the labels Yes and No, in which `annotators` people decide each document. */
export async function startTeam(documents, annotators = 2, options = {}) {
  const settings = { annotators, ...options.settings };
  const started = await startProject(options.template ?? 'single', documents, {
    labels: ['Yes', 'No'],
    ...options,
    settings,
  });
  const adjudicate = async (row, ...labels) => {
    await started.api.session.setAnnotator({ name: 'Lead' });
    return started.api.team.adjudication.record({ row, labels: await started.api.decisions.labelIds(labels) });
  };
  return { ...started, adjudicate };
}

/** Opens a work package in a new session, as its annotator would on another computer. */
export async function openPackageCopy(folder, { person, path }, passphrase = null) {
  const { api, session } = startSession();
  await api.team.packages.open({ path, project: join(folder, `${person}.assay`), passphrase });
  let returnCount = 0;
  const send = async () =>
    (await api.team.packages.return({ path: join(folder, `${person} ${++returnCount}.assay-return`), passphrase }))
      .path;
  return { api, session, project: session.project, send };
}
