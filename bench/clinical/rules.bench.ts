import { join } from 'node:path';
import { createRules } from '../../src/main/tasks/rules.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { readStatus } from '../../src/main/nlp/status.ts';
import { tokeniseText } from '../../src/main/nlp/tokens.ts';
import type { Settings } from '../../src/shared/settings.ts';
import { toNamedPrediction } from '../../src/shared/task.ts';
import { type Bench, computeF1, computeMean, readRows } from '../support/harness.ts';

function createTbRules(settings: Partial<Settings> = {}) {
  const task = createTask('tb', [], settings);
  const rules = createRules(task);
  return (text: string) => toNamedPrediction(task, rules.apply({ text, date: null })).labels;
}

/** A sentence whose concept has no span counts as not negated. */
function isNegated(text: string, span: [number, number] | undefined) {
  if (!span) return false;
  const tokens = tokeniseText(text);
  const first = tokens.ends.findIndex((end) => end > span[0]);
  const last = tokens.starts.findLastIndex((start) => start < span[1]);
  return readStatus(tokens)(first, last).status === 'negated';
}

export default function ({ data, report }: Bench) {
  const sentences = readRows<{ text: string; labels: string[]; spans: [number, number][] }>(
    join(data, 'negex/sentences.jsonl.gz'),
  );
  const negation = sentences.map(({ text, labels, spans }) => ({
    gold: labels[0] === 'Negated',
    found: isNegated(text, spans[0]),
  }));
  report('negex/sentences, negation F1', computeF1(negation), { atLeast: 0.95 });

  const suggest = createTbRules();
  const correct = readRows(join(data, 'cases/tb.jsonl')).map(({ text, labels }) =>
    Number(suggest(text).join() === labels.join()),
  );
  report('cases/tb, share right with no labels', computeMean(correct), { atLeast: 0.9 });

  const cases = readRows(join(data, 'codiesp/tb.jsonl.gz'));
  const computeTbF1 = (labelsOf: (text: string) => string[]) =>
    computeF1(cases.map(({ text, labels }) => ({ gold: labels.includes('TB'), found: labelsOf(text).includes('TB') })));
  report('codiesp/tb, TB F1', computeTbF1(suggest), { atLeast: 0.89 });
  // CodiEsp's coders gave a TB code to past and suspected disease too.
  report(
    'codiesp/tb, TB F1 when past and uncertain disease count',
    computeTbF1(createTbRules({ countPast: true, inpatient: true })),
  );
}
