import { expect, goTo, inspect, pressAfterReading, test } from './window.ts';

const text = `A 64-year-old woman with three days of fever and cough. Chest film shows right lower lobe pneumonia.
She had a laparoscopic cholecystectomy on 2 March 2025, and a stroke in 2011. No history of DVT or PE. Her mother had breast cancer.
Height 5'4", weight 150 lb. D-dimer is raised. She has kept to her room since the operation.`;

test('a clinician confirms a Padua checklist by keyboard', async ({ assay, writeRows, launch }) => {
  assay('new', 'p.assay', '--task', 'padua', '--blind-share', '0');
  const rows = [
    { id: 'stay-1', text, date: '2025-03-14' },
    { id: 'stay-2', text: 'An 81-year-old with metastatic lung cancer, bedbound.', date: '2025-03-14' },
  ];
  assay('import', 'p.assay', writeRows('notes.jsonl', rows));
  const { page, app } = await launch('p.assay');
  const panel = page.getByRole('region', { name: 'Decision' });
  const getSelectedState = (item: string) =>
    panel.getByRole('group', { name: item }).getByRole('button', { pressed: true });

  await expect(page.getByRole('heading', { name: 'stay-1' })).toBeVisible();
  await expect(panel).toContainText(/Total 3\s+Low risk/);
  await expect(panel).toContainText('6 not documented (?) could make it high');
  await expect(panel).toContainText('not a medical device');
  await expect(getSelectedState('Previous VTE')).toHaveAccessibleName('No');
  await expect(getSelectedState('Reduced mobility')).toHaveAccessibleName('Not documented');
  await expect(page.locator('mark.tinted')).toHaveText(['pneumonia', 'cholecystectomy', 'operation']);
  await inspect(page, 'padua-suggested');

  await pressAfterReading(page, '0');
  await expect(panel).toContainText(/Total 4\s+High risk/);
  await page.keyboard.press('0');
  await expect(getSelectedState('Obesity')).toHaveAccessibleName('Not documented');
  await page.evaluate(() => window.find('kept to her room'));
  await pressAfterReading(page, '3');
  await expect(panel).toContainText(/Total 6\s+High risk/);
  await panel
    .getByRole('group', { name: 'Hormonal treatment' })
    .getByRole('button', { name: 'No', exact: true })
    .click();
  await inspect(page, 'padua-changed');
  expect(assay('export', 'p.assay')).toBe('');
  await page.keyboard.press('Enter');

  await expect(page.getByRole('heading', { name: 'stay-2' })).toBeVisible();
  await expect(panel).toContainText(/Total 7/);
  await pressAfterReading(page, 'n');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'stay-2' })).toBeHidden();
  await goTo(page, 'Models');
  await expect(page.getByRole('button', { name: 'Fine-tune' })).toBeVisible();
  await inspect(page, 'padua-models');
  await app.close();

  const [first, second] = assay('export', 'p.assay')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(first).toMatchObject({
    labels: ['reducedMobility', 'recentTraumaOrSurgery', 'infectionOrRheumatologic'],
    absent_labels: ['priorVte', 'age70', 'hormonalTreatment'],
    undocumented_labels: ['activeCancer', 'thrombophilia', 'heartOrRespiratoryFailure', 'acuteMiOrStroke', 'obesity'],
    ...{ score: 6, risk: 'high' },
  });
  // The selected words, and what the screen marked for the other confirmed items.
  expect(first.evidence.toSorted((a, b) => a.start - b.start)).toMatchObject([
    { label: 'infectionOrRheumatologic', quote: 'pneumonia' },
    { label: 'recentTraumaOrSurgery', quote: 'cholecystectomy' },
    { label: 'reducedMobility', quote: 'kept to her room' },
    { label: 'recentTraumaOrSurgery', quote: 'operation' },
  ]);
  expect(second).toMatchObject({ undocumented_labels: [], score: 7 });
});
