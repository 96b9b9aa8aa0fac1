import { join } from 'node:path';
import { createKeywordNotes } from '../support/keyword-notes.ts';
import { expect, goTo, inspect, test } from './window.ts';

test('a transformer is tuned on a grid typed in the window, and the best is trained', async ({
  assay,
  writeRows,
  launch,
}) => {
  test.slow();
  assay('new', 'ward.assay', '--task', 'single');
  assay('import', 'ward.assay', writeRows('notes.jsonl', createKeywordNotes(60)));
  assay('models', 'add', join(import.meta.dirname, '../ml/encoders/fixtures/electra'));
  const { page } = await launch('ward.assay');
  await goTo(page, 'Settings');
  const entry = page.getByRole('row', { name: /^BioLinkBERT/ });
  await expect(entry).toContainText(/434 MB\s*Apache-2.0/);
  await entry.scrollIntoViewIfNeeded();
  await inspect(page, 'catalogue');

  await goTo(page, 'Models');
  await page.getByLabel('What to tune').selectOption('transformer');
  await expect(page.getByText('of 270 trials')).toBeVisible();
  const grid = {
    layers: '1',
    epochs: '2',
    rate: '1e-5, 0.01',
    batchSize: '4, 16',
    warmUp: '0.1',
    weightDecay: '0.01',
    classWeights: 'false',
  };
  const fields = page.getByRole('group', { name: 'Values to try' });
  for (const [name, values] of Object.entries(grid)) await fields.getByLabel(name, { exact: true }).fill(values);
  await page.getByRole('button', { name: 'Tune', exact: true }).click();
  await expect(page.getByText('4 of 4 trials done')).toBeVisible({ timeout: 120_000 });
  await expect(page.getByRole('img', { name: /^Effect of/ })).toHaveCount(2);
  await page.getByText('4 of 4 trials done').scrollIntoViewIfNeeded();
  await inspect(page, 'tuning-transformer');

  await page
    .getByRole('button', { name: /^Train Transformer with/ })
    .first()
    .click();
  await expect(page.getByText(/now gives the suggestions/).first()).toBeVisible({ timeout: 60_000 });
});
