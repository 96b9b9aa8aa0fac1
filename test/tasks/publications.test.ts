import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRoutedLabel } from '../../src/main/storage/routing.ts';
import { listGuidelines } from '../../src/main/storage/team/guidelines.ts';
import { createRules } from '../../src/main/tasks/rules.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { toNamedPrediction } from '../../src/shared/task.ts';
import { startProject } from '../support/session.ts';

const STUDY =
  'We enrolled 212 adults. Ulcers healed in 61% of the treatment group (P < 0.01). Our findings suggest a benefit.';
const PLAIN = `Honey and leg ulcers. ${'Honey is an old dressing for wounds of the lower leg. '.repeat(5)}`;

function suggest(text: string, metadata = {}, task = createTask('publication-type')) {
  const suggestion = createRules(task).apply({ text, date: null, metadata });
  const quotes = suggestion.evidence.map(({ start, end }) => text.slice(start, end));
  return { ...toNamedPrediction(task, suggestion), source: suggestion.source, quotes };
}

test.for([
  ['original', `Honey for leg ulcers: a randomised trial. ${STUDY}`],
  ['original', `Adherence to the clinical practice guideline on leg ulcers\n\n${STUDY}`],
  ['original', `Leg ulcers in one clinic. Medical records were reviewed. ${STUDY}`],
  ['review', 'Honey for leg ulcers: a meta-analysis. We searched MEDLINE and Embase. Healing rose by 12% (P = 0.04).'],
  ['review', `${PLAIN}This review covers recent advances.`],
  ['guideline', 'Guidelines for the care of leg ulcers. We searched MEDLINE. The panel recommends compression.'],
  ['non-experimental', 'A bee sting in an ulcer: a case report and review of the literature. A 71-year-old man fell.'],
  ['non-experimental', 'Comment on “Honey for leg ulcers”'],
])('%s: %s', ([label, text]) => {
  expect(suggest(text).labels).toEqual([label]);
  expect(suggest(text.toUpperCase()).labels).toEqual([label]);
});

test('the influential words are evidence, and a title cue counts only in the title', () => {
  expect(suggest('Honey: a systematic review.').quotes).toEqual(['systematic review']);
  expect(suggest(`${PLAIN}The guidelines for its use differ.`).quotes).toEqual([]);
});

test.for([
  [{ publication_types: 'Journal Article; Review; Practice Guideline' }, 'guideline', 'Practice Guideline'],
  [{ publication_types: 'Case Reports; Journal Article; Review' }, 'non-experimental', 'Case Reports'],
  [{ 'Document Type': 'Short Survey' }, 'review', 'Short Survey'],
  [{ publication_types: '["Clinical Trial, Phase II","Letter"]' }, 'original', 'Clinical Trial, Phase II'],
] as const)('the types %j make it %s', ([metadata, label, type]) => {
  const { labels, scores, source } = suggest(PLAIN, metadata);
  expect([labels, source]).toEqual([[label], `Rules on wording and the publication type “${type}”`]);
  expect(scores[label]).toBeGreaterThan(0.95);
});

test('uninformative types and other fields have no effect', () => {
  const metadata = { publication_types: "Journal Article; Research Support, Non-U.S. Gov't", journal: 'Review' };
  expect(suggest(PLAIN, metadata)).toEqual(suggest(PLAIN));
});

test('a missing abstract counts in a full record, and not in a list of titles', () => {
  expect(suggest('Honey and leg ulcers.', { publication_types: 'Journal Article' }).labels).toEqual([
    'non-experimental',
  ]);
  expect(suggest('Honey and leg ulcers.').labels).toEqual(['original']);
});

test("a renamed label keeps its cues, and the project's phrases count", () => {
  const task = createTask('publication-type', ['protocol']);
  task.labels[1].name = 'synthesis';
  task.labels[4].phrases = ['study protocol'];
  expect(suggest('Honey: a scoping review.', {}, task).labels).toEqual(['synthesis']);
  expect(suggest('Honey for ulcers: study protocol for a randomised trial.', {}, task).labels).toEqual(['protocol']);
});

test('a project has definitions, and routes by imported types once its blind sample can measure that', async () => {
  const { api, project, folder, decide } = await startProject('publication-type', [], {
    settings: { blindShare: 0.3 },
  });
  expect(listGuidelines(project)[0].labels.map(({ description }) => description.length > 50)).toEqual(
    Array(4).fill(true),
  );

  const formatRecord = (index: number) =>
    `PMID- ${index}\nTI  - Paper ${index}.\nAB  - ${PLAIN}\nPT  - ${index % 4 ? 'Review' : 'Journal Article'}\n`;
  const file = join(folder, 'search.nbib');
  writeFileSync(file, Array.from({ length: 120 }, (_, index) => formatRecord(index + 1)).join('\n'));
  await api.imports.run({ paths: [file] });
  for (const row of project.values('SELECT row FROM subjects WHERE blind')) await decide(row, 'review');

  await api.routing.route(await api.routing.preview({ rule: { kind: 'probability', probability: 0.95 } }));
  const others = project.values('SELECT row FROM subjects WHERE NOT blind');
  expect(others.filter((row) => readRoutedLabel(project, row))).toEqual(others.filter((row) => row % 4));
});
