import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { createRules } from '../../src/main/tasks/rules.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { toNamedPrediction } from '../../src/shared/task.ts';
import { type Bench, computeMean, readRows } from '../support/harness.ts';

export default function ({ data, report }: Bench) {
  const task = createTask('publication-type');
  const rules = createRules(task);
  const papers = readRows(join(data, 'pubmed/publication-types.jsonl.gz')).map(({ id, text, labels: [gold] }) => {
    const { labels, scores } = toNamedPrediction(task, rules.apply({ text, date: null }));
    // The cues were revised on the errors in the even half. The odd half has not been read.
    const unread = createHash('sha256').update(id).digest()[0] % 2 === 1;
    return { unread, gold, right: Number(labels[0] === gold), sure: scores[labels[0]] >= 0.95 };
  });

  for (const [part, some] of Object.entries({ all: papers, 'unread half': papers.filter(({ unread }) => unread) })) {
    const name = `pubmed/publication-types, ${part}`;
    const computeAccuracy = (keep: (paper: (typeof some)[0]) => boolean) =>
      computeMean(some.filter(keep).map(({ right }) => right));
    report(`${name}, accuracy with no labels`, computeAccuracy(Boolean), { atLeast: 0.8 });
    for (const type of ['original', 'review', 'non-experimental']) {
      report(
        `${name}, recall of ${type}`,
        computeAccuracy(({ gold }) => gold === type),
      );
    }
    report(`${name}, share suggested at 95% or more`, computeMean(some.map(({ sure }) => Number(sure))));
    report(
      `${name}, accuracy of those`,
      computeAccuracy(({ sure }) => sure),
      { atLeast: 0.95 },
    );
  }
}
