import { join } from 'node:path';
import { createKeywordNotes } from '../support/keyword-notes.ts';
import { expect, goTo, inspect, test } from './window.ts';

test('a transformer is estimated and trained in the window', async ({ assay, writeRows, launch }) => {
  test.slow();
  assay('new', 'papers.assay', '--task', 'single');
  assay('import', 'papers.assay', writeRows('notes.jsonl', createKeywordNotes(90)));
  const encoder = join(import.meta.dirname, '../ml/encoders/fixtures/electra');
  const options = ['--model', 'transformer', '--encoder', encoder, '--device', 'cpu', '--estimate'];
  expect(assay('train', 'papers.assay', ...options)).toContain('Training the top layer for up to 10 epochs');

  const { page } = await launch('papers.assay');
  await goTo(page, 'Models');
  await page.getByLabel('Learner', { exact: false }).first().selectOption('transformer');
  await expect(page.getByRole('combobox', { name: 'Encoder' })).toHaveValue('electra');
  await page.getByText('Parameters', { exact: true }).click();
  await page.getByLabel('layers').fill('all');
  await page.getByLabel('layers').blur();
  await expect(page.getByText(/^Training all layers for up to 10 epochs takes/)).toBeVisible({ timeout: 90_000 });
  await inspect(page, 'transformer-form');

  await page.getByRole('button', { name: 'Train', exact: true }).click();
  await expect(page.getByText(/layers=all epochs=10 .* on electra/)).toBeVisible({ timeout: 90_000 });
  await inspect(page, 'transformer-card');
});
