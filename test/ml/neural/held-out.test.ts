import { expect, test } from 'vitest';
import { createKeywordNotes, topics } from '../../support/keyword-notes.ts';
import { startProject } from '../../support/session.ts';
import { small } from './support.ts';

test('with a network active, its report gives no second score and sensitivity routing counts all the gold', async () => {
  const notes = createKeywordNotes(200);
  const { api, rows, decide } = await startProject(
    'single',
    notes.map(({ text }) => text),
    { labels: Object.keys(topics) },
  );
  for (const [index, row] of rows.slice(0, 150).entries()) await decide(row, ...notes[index].labels);
  const { name, report } = await api.models.train({ ...small, ifNoWorse: true });
  expect(report.at(-1)).toMatch(
    /On the same \d+ validation documents .* scores (the same as|[\d.]+ (above|below)) the fast learner\./,
  );

  // 50 documents have the label. The network learned from about 45 of them.
  await api.models.use({ name });
  const [label] = await api.decisions.labelIds(['lung']);
  const preview = (sensitivity) => api.routing.preview({ rule: { kind: 'sensitivity', label, sensitivity } });
  await expect(preview(0.99)).rejects.toThrow('there are 50. Label 49 more');
  await expect(preview(0.995)).rejects.toThrow('the 50 documents left to route cannot reach');
  expect(await preview(0.95)).toMatchObject({ model: 'Fast learner after 150 labels', bypassedModel: name });
});
