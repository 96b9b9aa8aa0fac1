import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, goTo, inspect, pressAfterReading, test } from './window.ts';

const getHeading = (page) => page.locator('main h2').first();
const getSelectedWords = (page) => page.getByRole('group', { name: 'Selected words' });
const parseRows = (output) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function selectWords(page, words) {
  await page.evaluate((query) => {
    getSelection().collapse(document.querySelector('.note'), 0);
    window.find(query);
  }, words);
  await expect(getSelectedWords(page)).toContainText(words);
}

/** Stops the page's clock, so that every key falls inside the 0.4 s guard however slow the machine is. */
const freezeClock = (page) =>
  page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
const resumeClock = (page) => page.evaluate(() => delete performance.now);

test('labels are found by name, and only visible evidence is saved', async ({ assay, writeRows, launch, folder }) => {
  const labels = ['Non-TB', 'TB meningitis', 'TB', ...'ABCDEFG', 'Typo'];
  const text = 'Six weeks of cough and night sweats. The film shows a cavity in the right upper lobe. Sputum was sent.';
  assay('new', 'p.assay', '--task', 'multi', '--labels', labels.join(','), '--blind-share', '0');
  const rows = [
    { id: 'first', text },
    { id: 'second', text: `${text} Signed.` },
  ];
  assay('import', 'p.assay', writeRows('notes.jsonl', rows));
  assay('new', 'padua.assay', '--task', 'padua', '--blind-share', '0');
  assay('import', 'padua.assay', writeRows('padua.jsonl', [{ id: 'stay', text: 'Admitted today with pneumonia.' }]));
  const { page, choose } = await launch('p.assay');
  const panel = page.getByRole('region', { name: 'Decision' });
  const selectedLabels = panel.getByRole('button', { pressed: true });
  const evidence = page.getByRole('list', { name: 'Your evidence' }).getByRole('listitem');

  await test.step('the link to a duplicate opens it, and an ignored key is reported', async () => {
    await page.getByRole('article').getByRole('button').waitFor();
    const otherId = (await getHeading(page).innerText()) === 'first' ? 'second' : 'first';
    await freezeClock(page);
    await page.getByRole('article').getByRole('button').click();
    await expect(getHeading(page)).toHaveText(otherId);
    await page.keyboard.press('1');
    await expect(panel).toContainText('Ignored: the screen had only just changed.');
    await expect(selectedLabels).toHaveCount(0);
    await resumeClock(page);
  });
  const noteId = await getHeading(page).innerText();

  await test.step('an exact match comes first, and arrows reach the others', async () => {
    await selectWords(page, 'night sweats');
    await pressAfterReading(page, 'l');
    await page.keyboard.type('tb');
    await inspect(page, 'label-finder');
    await page.keyboard.press('Enter');
    await expect(selectedLabels).toHaveText([/3\s*TB/]);
    await expect(evidence).toHaveText([/night sweats\s*TB/]);
    await expect(panel).not.toContainText('Ignored');
    await page.keyboard.press('l');
    await page.keyboard.type('tb');
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
    await expect(selectedLabels).toHaveText([/TB meningitis/, /3\s*TB/]);
  });

  await test.step('a cleared selection is not evidence, and attached evidence can be removed', async () => {
    await selectWords(page, 'cavity');
    await getHeading(page).click();
    await expect(getSelectedWords(page)).toBeHidden();
    await page.keyboard.press('4');
    await selectWords(page, 'Sputum');
    await page.keyboard.press('Escape');
    await page.keyboard.press('5');
    await expect(evidence).toHaveCount(1);
    await selectWords(page, 'upper lobe');
    await page.keyboard.press('c');
    await page.keyboard.type('Checked');
    await page.keyboard.press('Enter');
    await pressAfterReading(page, '5');
    await expect(evidence).toHaveCount(2);
    await page.getByRole('button', { name: 'Remove “upper lobe”' }).click();
    await expect(evidence).toHaveCount(1);
  });

  await test.step('Shift+arrows select words, and Enter saves after a click', async () => {
    await page.locator('.note').click({ position: { x: 1, y: 12 } });
    for (const key of ['Right', 'Right', 'Right', 'Left']) await page.keyboard.press(`Shift+Arrow${key}`);
    await expect(getSelectedWords(page).locator('q')).toHaveText('Six weeks');
    await expect(getHeading(page)).toHaveText(noteId);
    await inspect(page, 'label-evidence');
    await panel.getByRole('button', { name: /^6\s*C/ }).click();
    await panel.getByRole('button', { name: /^7\s*D/ }).click();
    await page.keyboard.press('Enter');
    await expect(getHeading(page)).not.toHaveText(noteId);
    const [gold] = parseRows(assay('export', 'p.assay'));
    expect(gold.labels.toSorted()).toEqual(['A', 'B', 'C', 'D', 'TB', 'TB meningitis']);
    expect(gold.evidence.map(({ label, quote }) => `${label}: ${quote}`).sort()).toEqual([
      'C: Six weeks',
      'TB: night sweats',
    ]);
  });

  await test.step('an unused label is deleted, also from a draft', async () => {
    await pressAfterReading(page, 'Shift');
    await panel.getByRole('button', { name: /Typo/ }).click();
    await expect(selectedLabels.filter({ hasText: 'Typo' })).toBeVisible();
    await goTo(page, 'Settings');
    await page.getByRole('button', { name: 'Delete TB', exact: true }).click();
    await page.getByRole('button', { name: 'Delete label' }).click();
    await expect(page.getByRole('dialog')).toContainText('it is in 1 decision');
    await inspect(page, 'label-delete');
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.getByRole('button', { name: 'Delete Typo' }).click();
    await page.getByRole('button', { name: 'Delete label' }).click();
    await expect(page.getByRole('button', { name: 'Delete Typo' })).toBeHidden();
    await goTo(page, 'Label');
    await pressAfterReading(page, 'Enter');
    await expect(page.getByText('Nothing is waiting in this queue')).toBeVisible();
  });

  await test.step('in Padua, a cleared selection does not stop the key from changing the item', async () => {
    await choose(join(folder, 'padua.assay'));
    await page.keyboard.press('Control+k');
    await page.getByRole('option', { name: 'Open a project…' }).click();
    await expect(panel).toContainText(/Total 1/);
    await selectWords(page, 'today');
    await getHeading(page).click();
    await pressAfterReading(page, '9');
    await expect(panel).toContainText(/Total 0/);
    await expect(evidence).toHaveCount(0);
  });

  await test.step('the command palette puts an exact title first', async () => {
    await page.keyboard.press('Control+k');
    await page.getByLabel('Find a command').fill('open p');
    await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toHaveText('Open p');
  });
});

test('the open note follows the project, and Enter saves what was seen', async ({
  assay,
  writeRows,
  launch,
  folder,
}) => {
  assay('new', 'p.assay', '--task', 'single', '--labels', 'A,B', '--blind-share', '0');
  const texts = ['angina stent', 'rash itch', 'angina stent again', 'rash itch again', 'angina stent once more'];
  const rows = texts.map((text, index) => ({ id: `n${index}`, text, date: `2025-01-0${index + 1}` }));
  assay('import', 'p.assay', writeRows('notes.jsonl', rows));
  assay(
    'import',
    'p.assay',
    writeRows('draft.jsonl', [{ id: 'draft', text: 'A white plague with moon fever', date: '2025-02-01' }]),
  );
  const { page } = await launch('p.assay');
  const panel = page.getByRole('region', { name: 'Decision' });
  const acceptButton = panel.getByRole('button', { name: /^Accept/ });
  await page.getByLabel('Order').selectOption('oldest');

  await test.step('the next note reflects the decision just made', async () => {
    for (const [index, key] of ['1', '2'].entries()) {
      await expect(getHeading(page)).toHaveText(`n${index}`);
      await expect(page.locator('.learner[data-current=true]')).toBeVisible();
      await page.locator('#note').focus();
      await pressAfterReading(page, 'Shift');
      if (index === 1) await freezeClock(page);
      await page.keyboard.press(key);
    }
    await expect(getHeading(page)).toHaveText('n2');
    await expect(panel).toContainText(/Suggested\s+by\s+.*fast\s+learner/);
    await expect(acceptButton).toHaveText(/Accept\s+A/);
    await resumeClock(page);
  });

  await test.step('a late change of the suggested label waits for the annotator', async () => {
    await pressAfterReading(page, 'Shift');
    assay('label', 'p.assay', 'n0', 'B');
    assay('label', 'p.assay', 'n1', 'A');
    await expect(panel.getByRole('status').first()).toHaveText(/Newer\s+suggestion\s*B/);
    await expect(acceptButton).toHaveText(/Accept\s+A/);
    await inspect(page, 'label-newer-suggestion');
    await freezeClock(page);
    await page.keyboard.press('v');
    await expect(acceptButton).toHaveText(/Accept\s+B/);
    await page.keyboard.press('Enter');
    await expect(panel).toContainText('Ignored');
    await expect(getHeading(page)).toHaveText('n2');
    await resumeClock(page);
  });

  await test.step('a rejected code range stays marked, and changed settings reach the open note', async () => {
    await page.getByLabel('Import batch').selectOption('2');
    await expect(getHeading(page)).toHaveText('draft');
    await goTo(page, 'Settings');
    const ranges = page.getByLabel('ICD codes and ranges for A');
    await ranges.fill('A19-A15');
    await page.getByLabel('Your own phrases for A').fill('white plague');
    await page.getByLabel('Your own phrases for A').blur();
    await goTo(page, 'Label');
    await expect(page.locator('#note mark.tinted:not(.weighed)')).toHaveText('white plague');
    await goTo(page, 'Settings');
    await expect(ranges).toHaveValue('A19-A15');
    await expect(page.getByRole('alert')).toContainText('Not saved. “A19-A15” is not an ICD code');
    await ranges.scrollIntoViewIfNeeded();
    await inspect(page, 'settings-rejected-range');
    await ranges.fill('A15-A19');
    await ranges.blur();
    await expect(page.getByRole('alert')).toBeHidden();
  });

  await test.step('a newly installed release reaches the open note', async () => {
    writeFileSync(join(folder, 'ward.csv'), 'code,title\nU99.1,Moon fever\n');
    await page.getByRole('button', { name: 'Install a release…' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('File', { exact: true }).fill(join(folder, 'ward.csv'));
    await dialog.getByLabel('Code system').fill('ICD-10-CM');
    await dialog.getByLabel('From').fill('2025-02-01');
    await dialog.getByLabel('Until').fill('2025-02-28');
    await dialog.getByRole('button', { name: 'Install', exact: true }).click();
    await expect(dialog).toBeHidden();
    await goTo(page, 'Label');
    await expect(page.locator('#note mark[data-badge^="U99.1"]')).toBeVisible();
  });

  await test.step('a withdrawn note is closed, and its batch filters are dropped', async () => {
    await goTo(page, 'Export');
    await page.getByLabel('Import batch').selectOption('2');
    await goTo(page, 'Label');
    await expect(getHeading(page)).toHaveText('draft');
    assay('withdraw', 'p.assay', '2');
    await expect(getHeading(page)).toHaveText('n2');
    await expect(page.getByLabel('Import batch')).toBeHidden();
    await goTo(page, 'Export');
    await expect(page.getByRole('button', { name: /^Export 2/ })).toBeVisible();
  });
});
