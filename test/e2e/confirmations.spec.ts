import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, goTo, inspect, test } from './window.ts';

const notes = [
  { id: 'MRN-1', text: 'Cough and fever. Pulmonary tuberculosis.', label: 'TB' },
  { id: 'MRN-2', text: 'Cough. Acute bronchitis.', label: 'Non-TB' },
  { id: 'MRN-3', text: 'A rash.' },
];

test('files and gold are replaced only after one confirmation', async ({ assay, writeRows, launch, folder }) => {
  test.slow();
  assay('new', 'ward.assay', '--task', 'tb');
  assay('import', 'ward.assay', writeRows('notes.jsonl', notes));
  const { page, choose } = await launch('ward.assay');
  const clickButton = (name) => page.getByRole('button', { name, exact: true }).click();
  const openTeamView = (name) => page.getByRole('group', { name: 'Team' }).getByRole('button', { name }).click();
  const replaceDialog = page.getByRole('dialog', { name: 'Replace this file?' });
  const [workbookPath, csvPath] = [join(folder, 'gold.xlsx'), join(folder, 'gold.csv')];
  for (const path of [workbookPath, csvPath]) writeFileSync(path, 'original');

  await test.step('a typed name must agree with the format, and follows a change of format', async () => {
    await goTo(page, 'Export');
    await page.getByLabel('Save as').fill(workbookPath);
    await clickButton('Export 2 documents');
    await expect(page.getByText('ends in .xlsx, but the format is JSON Lines')).toBeVisible();
    await page.getByRole('radio', { name: /^Excel/ }).check();
    await expect(page.getByLabel('Save as')).toHaveValue(workbookPath);
    await page.getByRole('radio', { name: /^CSV/ }).check();
    await expect(page.getByLabel('Save as')).toHaveValue(csvPath);
  });

  await test.step('the system Save dialog confirms one replacement', async () => {
    await page.getByLabel('Save as').fill('other.csv');
    await choose(csvPath);
    await clickButton('Browse…');
    await expect(page.getByLabel('Save as')).toHaveValue(csvPath);
    await clickButton('Export 2 documents');
    await expect(page.getByText('Wrote 2 rows')).toBeVisible();
    expect(readFileSync(csvPath, 'utf8')).toContain('MRN-2,Cough. Acute bronchitis.');
    expect(readFileSync(workbookPath, 'utf8')).toBe('original');
    await clickButton('Export 2 documents');
    await replaceDialog.getByRole('button', { name: 'Cancel' }).click();
  });

  await test.step('a job dialog asks, and keeps the file on cancel', async () => {
    writeFileSync(csvPath, 'original');
    await goTo(page, 'Models');
    await page.getByRole('button', { name: /^Apply to a file/ }).click();
    await page.getByLabel('Documents', { exact: true }).fill(join(folder, 'notes.jsonl'));
    await page.getByLabel('Save suggestions as').fill(csvPath);
    await clickButton('Apply');
    await expect(replaceDialog).toBeVisible();
    await inspect(page, 'replace-in-dialog');
    await page.keyboard.press('Escape');
    expect(readFileSync(csvPath, 'utf8')).toBe('original');
    await clickButton('Apply');
    await clickButton('Replace');
    await clickButton('Done');
    expect(readFileSync(csvPath, 'utf8')).toContain('MRN-3');
  });

  await test.step('more annotators withhold gold only after confirmation', async () => {
    await goTo(page, 'Team');
    const annotatorCount = page.getByLabel('person decides each document');
    await annotatorCount.fill('2');
    await page.keyboard.press('Tab');
    await expect(page.getByRole('dialog')).toContainText('Gold is withheld from 2 documents');
    await inspect(page, 'confirm-annotators');
    await clickButton('Cancel');
    await expect(annotatorCount).toHaveValue('1');
    await annotatorCount.fill('2');
    await page.keyboard.press('Tab');
    await clickButton('Require 2 answers');
    await expect(page.getByLabel('people decide')).toHaveValue('2');
  });

  await test.step('a work package is replaced', async () => {
    const packagePath = join(folder, 'ward - Coder A.assay-work');
    writeFileSync(packagePath, 'original');
    await openTeamView('Packages');
    await page.getByLabel('People, one to a line').fill('Coder A');
    await page.getByLabel('Folder', { exact: true }).fill(folder);
    await page.getByLabel('Encrypt, and tell').uncheck();
    await clickButton('Write packages');
    await expect(replaceDialog).toContainText('ward - Coder A.assay-work');
    await clickButton('Replace');
    await expect.poll(() => readFileSync(packagePath, 'utf8')).not.toBe('original');
  });
});
