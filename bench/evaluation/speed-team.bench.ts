// 100,000 documents, each decided by all three annotators, who return encrypted packages.
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { router } from '../../src/main/api/router.ts';
import { PACKAGE_FORMAT } from '../../src/main/formats/package-contents.ts';
import { writePackage } from '../../src/main/formats/package.ts';
import { addSubjects, beginBatch, finishBatch, hashText } from '../../src/main/storage/batches.ts';
import { getProjectId } from '../../src/main/storage/file.ts';
import { readTask } from '../../src/main/storage/task.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { type Bench, measureTime, createWorkDirectory } from '../support/harness.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher } from '../../src/main/workers/launcher.ts';

const DOCUMENTS = 100_000;
const ANNOTATORS = ['Coder A', 'Coder B', 'Coder C'];
const passphrase = 'a passphrase for the benchmark';

/** The return of a simulated annotator with 90% accuracy. */
function* createReturnLines(project, annotator, documents, random) {
  const { labels } = readTask(project);
  yield {
    ...PACKAGE_FORMAT,
    kind: 'return',
    project: getProjectId(project),
    person: annotator,
    labels,
    batches: [],
  };
  for (let first = 0; first < documents.length; first += 500) {
    yield documents.slice(first, first + 500).map(({ id, text }, index) => {
      const label = labels[random() < 0.9 ? index % labels.length : Math.floor(random() * labels.length)];
      const decision = {
        ...{ id: crypto.randomUUID(), person: annotator, kind: 'answer', decidedAt: new Date().toISOString() },
        ...{ answer: { labels: [label.id], evidence: [] }, seconds: Math.round(300 * random()) / 10 },
      };
      return { id, textHash: hashText(text), decisions: [decision] };
    });
  }
}

export default async function ({ report }: Bench) {
  const directory = createWorkDirectory('speed-team');
  const session = createSession({ launch: forkLauncher, live: false });
  const api = createRouterClient(router, { context: { session } });
  await api.projects.create({ path: join(directory, 'lead.assay'), template: 'disease', settings: { annotators: 3 } });
  const { project } = session;
  const documents = Array.from({ length: DOCUMENTS }, (_, n) => ({ id: `note-${n}`, text: `Note number ${n}.` }));
  const batch = beginBatch(project, 'notes');
  addSubjects(project, batch, documents);
  finishBatch(project, batch);

  const random = createSeededRandom(1);
  const paths = ANNOTATORS.map((annotator) => join(directory, `${annotator}.assay-return`));
  for (const [index, annotator] of ANNOTATORS.entries()) {
    const options = { passphrase, replace: false, signal: new AbortController().signal };
    await writePackage(paths[index], createReturnLines(project, annotator, documents, random), options);
  }

  const merge = await measureTime(() => api.team.packages.merge({ paths, passphrase }));
  const agreement = await measureTime(() => api.team.agreement({}));
  await session.close();
  if (merge.result.added !== DOCUMENTS * ANNOTATORS.length || agreement.result.overall.documents !== DOCUMENTS) {
    throw new Error('The merge lost decisions.');
  }
  report('merge of 300,000 decisions from three encrypted packages', merge.seconds, { unit: 's', atMost: 5 });
  report('agreement on 100,000 documents and three people', agreement.seconds, { unit: 's', atMost: 1 });
}
