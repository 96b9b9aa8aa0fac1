import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKeywordNotes, topics } from '../../support/keyword-notes.ts';
import { startProject } from '../../support/session.ts';

/** Settings of a network that is small enough for fast tests. */
export const small = {
  model: 'text-cnn',
  device: 'cpu',
  parameters: { embedding: 8, filters: 8, rate: 0.02, epochs: 4 },
};

/** Creates a project of 120 notes, with decisions on the first few. `decideMore` decides the next ones. */
export async function createTopicProject(decided = 90, options = {}) {
  const notes = createKeywordNotes(120);
  const texts = notes.map(({ text }) => text);
  const started = await startProject('single', texts, { labels: Object.keys(topics), ...options });
  let next = 0;
  async function decideMore(count) {
    for (const end = next + count; next < end; next++) await started.decide(started.rows[next], ...notes[next].labels);
  }
  await decideMore(decided);
  return { ...started, notes, decideMore };
}

/** Multi-label examples, of which a quarter are for validation. */
export function createTopicExamples(count) {
  const names = Object.keys(topics);
  const all = createKeywordNotes(count, { multi: true }).map(({ text, labels }) => ({
    text,
    classes: labels.map((label) => names.indexOf(label)),
  }));
  return { multi: true, labels: names.length, training: all.slice(count / 4), validation: all.slice(0, count / 4) };
}

export async function predictTexts({ api, folder: directory }, ...texts) {
  const file = join(directory, 'new.jsonl');
  writeFileSync(file, texts.map((text, index) => JSON.stringify({ id: `x${index}`, text })).join('\n'));
  return (await Array.fromAsync(await api.predict({ file }))).flatMap(({ predictions }) => predictions);
}
