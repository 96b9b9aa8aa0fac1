import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, goTo, inspect, test } from './window.ts';

const REGISTER = `Chest clinic register

Ref;Findings;Label;MRN;Seen
00123;Cavity in the right upper lobe, and sputum smear positive for acid-fast bacilli.;tb;7001;01/02/2024
00124;Lobar pneumonia that cleared on amoxicillin.;Not TB;7002;03/02/2024
00125;;;7003;04/02/2024
00126;Wheeze; worse at night;;7004;05/02/2024
00127;Night sweats for six weeks, awaiting culture.;;7001;06/02/2024
`;

test('an untidy register is previewed, corrected, asked about, imported and withdrawn', async ({
  assay,
  folder,
  launch,
}) => {
  writeFileSync(join(folder, 'register.csv'), REGISTER);
  assay('new', 'clinic.assay', '--task', 'tb');
  const { page, choose } = await launch('clinic.assay');
  await expect(page.getByText('Drop files or a folder here')).toBeVisible();
  await inspect(page, 'import-empty');

  await choose(join(folder, 'missing.csv'));
  await page.getByRole('button', { name: 'Choose files…' }).click();
  await expect(page.getByRole('alert')).toContainText('missing.csv does not exist');

  await choose(join(folder, 'register.csv'));
  await page.getByRole('button', { name: 'Choose files…' }).click();
  const getColumnSelect = (name: string | RegExp) => page.getByRole('combobox', { name, exact: true });
  await expect(getColumnSelect('Text')).toHaveValue('Findings');
  await getColumnSelect('Id').selectOption('Ref');
  await getColumnSelect('Date').selectOption('Seen');
  await expect(page.getByRole('cell', { name: '00123' })).toBeVisible();

  const importButton = page.getByRole('main').getByRole('button', { name: 'Import', exact: true });
  await importButton.click();
  await page.getByLabel('The day').check();
  await page.getByLabel('Unknown label Not TB').selectOption({ label: 'Read as Non-TB' });
  await expect(page.getByText('register.csv, line 7')).toBeVisible();
  await page.getByLabel('Import the rest').check();
  await inspect(page, 'import-questions');

  await importButton.click();
  await expect(page.getByText('3 documents added, 0 already present, 1 empty, 1 rejected')).toBeVisible();
  await expect(page.getByText('No document of this import is in the blind sample')).toBeVisible();
  await inspect(page, 'import-summary');
  const gold = assay('export', 'clinic.assay')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(gold).toMatchObject([
    { id: '00123', labels: ['TB'], patient: '7001', date: '2024-02-01' },
    { id: '00124', labels: ['Non-TB'], patient: '7002', date: '2024-02-03' },
  ]);

  await page.getByRole('button', { name: 'Withdraw… register.csv' }).click();
  await inspect(page, 'import-withdraw');
  await page.getByRole('dialog').getByRole('button', { name: 'Withdraw' }).click();
  await expect(page.getByText('3 documents removed')).toBeVisible();
});

test('the window asks before a label replaces a decision, and imports the patient that it shows', async ({
  assay,
  folder,
  launch,
}) => {
  writeFileSync(join(folder, 'notes.csv'), 'id,text\n7001,Cavity\n');
  writeFileSync(join(folder, 'labels.csv'), 'mrn,text,label\n7001,Cavity,Non-TB\n');
  assay('new', 'clinic.assay', '--task', 'tb');
  assay('import', 'clinic.assay', 'notes.csv');
  assay('label', 'clinic.assay', '7001', 'TB');
  const { page, choose } = await launch('clinic.assay');
  await goTo(page, 'Import');
  await choose(join(folder, 'labels.csv'));
  await page.getByRole('button', { name: 'Choose files…' }).click();
  await page.getByRole('combobox', { name: 'Id', exact: true }).selectOption('mrn');
  await expect(page.getByRole('combobox', { name: 'Patient', exact: true })).toHaveValue('mrn');

  const importButton = page.getByRole('main').getByRole('button', { name: 'Import', exact: true });
  await importButton.click();
  await expect(page.getByText('would replace 1 decision made in Assay')).toBeVisible();
  await page.getByLabel('The decisions made in Assay').check();
  await inspect(page, 'import-replace-question');
  await importButton.click();
  await expect(page.getByText('Kept 1 decision made in Assay')).toBeVisible();
  await inspect(page, 'import-kept-decisions');
  expect(JSON.parse(assay('export', 'clinic.assay'))).toMatchObject({ id: '7001', labels: ['TB'], patient: '7001' });
});
