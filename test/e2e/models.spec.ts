import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createKeywordNotes } from '../support/keyword-notes.ts';
import { expect, goTo, inspect, test } from './window.ts';

test('a model is tuned, trained and frozen, then loaded into another project and applied to a file', async ({
  folder,
  assay,
  writeRows,
  launch,
}) => {
  assay('new', 'first.assay', '--task', 'single', '--blind-share', '0.4');
  assay('import', 'first.assay', writeRows('notes.jsonl', createKeywordNotes(120)));
  const first = await launch('first.assay');
  let { page } = first;
  const clickButton = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  await goTo(page, 'Models');
  await expect(page.getByRole('radio', { name: 'Use the fast learner' })).toBeChecked();

  await page.getByLabel('Learner', { exact: false }).first().selectOption('svm');
  await page.getByText('Parameters', { exact: true }).click();
  await page.getByLabel('kernel').selectOption('rbf');
  await clickButton('Train');
  await expect(page.getByText(/kernel=rbf/)).toBeVisible();
  await expect(page.getByRole('row', { name: /^lung/ })).toContainText('wheeze');
  await inspect(page, 'models');

  await clickButton('Compare');
  await clickButton('Tune');
  await expect(page.getByRole('img', { name: /^Macro F1/ })).toBeVisible({ timeout: 60_000 });
  await page.getByLabel('Show every candidate').scrollIntoViewIfNeeded();
  await inspect(page, 'models-studies');
  await clickButton(/^Train Naive Bayes with/);
  const name = (await page.getByRole('heading', { name: /^Naive Bayes/ }).textContent())!;

  await clickButton('Freeze…');
  await expect(page.getByLabel('Save as')).toHaveValue(/assay-model$/);
  await inspect(page, 'models-freeze');
  await clickButton('Freeze');
  await expect(page.getByRole('dialog')).toContainText('Evaluated on the blind sample');
  await first.app.close();

  assay('new', 'second.assay', '--task', 'single');
  ({ page } = await launch('second.assay'));
  await goTo(page, 'Models');
  await clickButton('Train');
  await expect(page.getByRole('alert')).toContainText('Training needs two labels');
  await clickButton('Load a frozen model…');
  await page.getByLabel('Model file').fill(join(folder, `${name}.assay-model`));
  await clickButton('Load');
  await clickButton('Done');
  await expect(page.getByRole('radio', { name: `Use ${name}` })).toBeChecked();
  await inspect(page, 'models-frozen');

  await clickButton('Apply to a file…');
  await page.getByLabel('Documents', { exact: true }).fill(writeRows('new.jsonl', [{ id: 'x', text: 'A rash.' }]));
  await inspect(page, 'models-apply');
  await clickButton('Apply');
  await clickButton('Done');
  expect(readFileSync(join(folder, 'Suggestions.csv'), 'utf8')).toMatch(new RegExp(`\nx,skin,.*,${name}`));

  await page.getByRole('radio', { name: 'Use the fast learner' }).check();
  await expect(page.getByRole('heading', { name })).toBeHidden();
});
