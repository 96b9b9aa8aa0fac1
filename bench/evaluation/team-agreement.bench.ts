// Simulated answers of three annotators, a fifth of them missing, go through a project and through the reference
// packages.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAgreement } from '../../src/main/features/team/agreement.ts';
import { addSubjects, beginBatch, finishBatch } from '../../src/main/storage/batches.ts';
import { recordDecision } from '../../src/main/storage/decisions.ts';
import { createProject } from '../../src/main/storage/file.ts';
import { createForm } from '../../src/main/tasks/forms.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { type Bench, runPeer, createWorkDirectory } from '../support/harness.ts';

const ANNOTATORS = ['Coder A', 'Coder B', 'Coder C'];

export default function ({ report }: Bench) {
  const directory = createWorkDirectory('team-agreement');
  const task = createTask('disease');
  const random = createSeededRandom(1);
  const drawLabel = () => Math.floor(random() ** 2 * task.labels.length);
  const answers = Array.from({ length: 2000 }, drawLabel).map((truth) =>
    ANNOTATORS.map(() => (random() < 0.2 ? null : random() < 0.8 ? truth : drawLabel())),
  );

  const project = createProject({ path: join(directory, 'team.assay') }, createForm(task), task.settings);
  project.transaction(() => {
    const batch = beginBatch(project, 'notes');
    const rows = addSubjects(
      project,
      batch,
      answers.map((_, n) => ({ id: `n${n}`, text: `Note ${n}.` })),
    );
    finishBatch(project, batch);
    for (const [index, document] of rows.entries()) {
      for (const [who, label] of answers[index].entries()) {
        if (label === null) continue;
        const answer = { labels: [task.labels[label].id], evidence: [] };
        recordDecision(project, {
          subject: document,
          annotator: ANNOTATORS[who],
          kind: 'answer',
          answers: { label: answer },
        });
      }
    }
  });
  const { overall, pairs } = readAgreement(project, null);
  project.close();

  writeFileSync(join(directory, 'answers.json'), JSON.stringify(answers));
  const peer = runPeer('scikit-learn', 'team_agreement.py', join(directory, 'answers.json'));
  const own = {
    krippendorffAlpha: overall.krippendorffAlpha,
    cohenKappa: pairs[0].cohenKappa,
    fleissKappa: pairs[0].fleissKappa,
  };
  for (const [name, estimate] of Object.entries(own)) {
    report(`${name}, distance from the reference`, Math.abs(estimate!.value - peer[name]), { atMost: 1e-9 });
  }
}
