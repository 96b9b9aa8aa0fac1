import { join } from 'node:path';
import { expect, goTo, inspect, pressAfterReading, test } from './window.ts';

const getHeading = (page) => page.locator('main h2').first();
const expectDecidedCount = (page, count) =>
  expect(page.getByRole('contentinfo')).toContainText(new RegExp(`^${count} of`));

test('the sample project is labelled by keyboard, and a held or doubled key decides one note', async ({ launch }) => {
  const { page } = await launch();
  await expect(page.getByRole('button', { name: /TB reports/ })).toBeVisible();
  await inspect(page, 'welcome');
  await page.getByRole('button', { name: 'Try the sample project' }).click();
  await expect(page.getByRole('button', { name: /^Accept/ })).toBeVisible();
  await expect(page.locator('.learner[data-current=true]')).toBeVisible();
  await inspect(page, 'label');

  const first = await getHeading(page).innerText();
  await pressAfterReading(page, 'c');
  await page.keyboard.type('Checked the film: 1 cavity');
  await page.keyboard.press('Enter');
  await expectDecidedCount(page, 0);

  // Both presses come from the page itself, so that a slow machine cannot spread them out.
  await pressAfterReading(page, 'Shift');
  await page.evaluate(async () => {
    const dispatchKeydown = () =>
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: '1', bubbles: true }));
    const note = document.getElementById('note');
    dispatchKeydown();
    dispatchKeydown();
    while (note.isConnected) await new Promise(requestAnimationFrame);
    dispatchKeydown();
  });
  await pressAfterReading(page, 'Shift');
  await expectDecidedCount(page, 1);

  await page.keyboard.down('2');
  for (let repeat = 0; repeat < 3; repeat++) {
    await page.waitForTimeout(500);
    await page.keyboard.down('2');
  }
  await page.keyboard.up('2');
  await expectDecidedCount(page, 2);

  await pressAfterReading(page, 'u');
  await expect(page.getByRole('contentinfo')).toContainText('1 unsure');
  await pressAfterReading(page, 'z');
  await expectDecidedCount(page, 2);
  await pressAfterReading(page, 'ArrowLeft');
  await pressAfterReading(page, 'ArrowLeft');
  await expect(getHeading(page)).toHaveText(first);
  await expect(page.getByLabel('Comment')).toHaveValue('Checked the film: 1 cavity');

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Undo your last decision');
  await inspect(page, 'help');
  await pressAfterReading(page, '2');
  await page.keyboard.press('Escape');
  await expect(getHeading(page)).toHaveText(first);

  await goTo(page, 'Documents');
  await expect(page.getByText('40 documents')).toBeVisible();
  await inspect(page, 'documents');
  await goTo(page, 'Settings');
  await inspect(page, 'settings');
});

test('several labels are selected by digit or by name, and markup stays text', async ({
  launch,
  assay,
  writeRows,
  folder,
}) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const labels = [markup, ...'BCDEFGHIJK'].map((name) => `Label ${name}`);
  assay('new', 'p.assay', '--task', 'multi', '--labels', labels.join(','), '--blind-share', '0');
  assay('import', 'p.assay', writeRows('notes.jsonl', [{ id: markup, text: `😷 cough ${markup}` }]));
  const { page } = await launch(join(folder, 'p.assay'));
  await expect(page.getByRole('article')).toContainText(`😷 cough ${markup}`);
  await expect(page.locator('main img, main b')).toHaveCount(0);
  await expect(page.getByText('Looking for a suggestion')).toBeHidden();

  await pressAfterReading(page, '2');
  await page.keyboard.press('3');
  await page.keyboard.press('3');
  await page.keyboard.press('l');
  await page.keyboard.type('label k');
  await page.keyboard.press('Enter');
  await inspect(page, 'label-multi');
  await pressAfterReading(page, 'Enter');
  await expect(page.getByText('Nothing is waiting in this queue')).toBeVisible();
  await inspect(page, 'label-done');
  expect(JSON.parse(assay('export', 'p.assay')).labels).toEqual(['Label B', 'Label K']);
});

test('the page is sandboxed, and can neither navigate nor reach outside', async ({ launch }) => {
  const { app, page } = await launch();
  await page.getByRole('heading', { name: 'Assay' }).waitFor();
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  page.removeAllListeners('console');
  const result = await page.evaluate(async () => {
    const violation = new Promise((resolve) => addEventListener('securitypolicyviolation', resolve));
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'document.title = "ran"' }));
    const opened = window.open('assay://app/other.html');
    location.href = 'assay://app/other.html';
    return { opened, directive: (await violation).effectiveDirective, node: typeof require };
  });
  expect(result).toEqual({ opened: null, directive: 'script-src-elem', node: 'undefined' });
  await page.waitForTimeout(300);
  expect(await page.evaluate(() => [location.href, document.title])).toEqual(['assay://app/index.html', 'Assay']);
});
