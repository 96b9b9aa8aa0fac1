// Follows docs/getting-started.md in the built app, and saves its screenshots in docs/images.
// Run `npm run build && node scripts/screenshots.ts`, under xvfb-run where there is no display.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { _electron, type ElectronApplication, expect as baseExpect, type Page } from '@playwright/test';
import Papa from 'papaparse';
import { goTo, pressAfterReading } from '../test/e2e/window.ts';
import { electronArguments, findElectron, packageDirectory } from './window.ts';

const VIEWPORT = { width: 1280, height: 720 };
const DECISION_COUNT = 3;

const expect = baseExpect.configure({ timeout: 60_000 });
const homeDirectory = mkdtempSync(join(tmpdir(), 'assay-screenshots-'));

/** Fails if the page shows the temporary home directory or the login name. */
async function saveScreenshot(page: Page, name: string, height = VIEWPORT.height): Promise<void> {
  await page.setViewportSize({ ...VIEWPORT, height });
  await page.mouse.move(0, 0);
  const inputValues = await page
    .locator('input')
    .evaluateAll((inputs) => inputs.flatMap((input) => input.value || input.placeholder));
  const visibleText = [await page.locator('body').innerText(), ...inputValues].join('\n');
  expect(visibleText).not.toContain(basename(homeDirectory));
  expect(visibleText).not.toMatch(new RegExp(`\\b${RegExp.escape(userInfo().username)}\\b`));
  await page.screenshot({ path: join(packageDirectory, 'docs/images', `${name}.png`), animations: 'disabled' });
}

async function captureLabelling(page: Page): Promise<void> {
  await expect(page.getByRole('button', { name: /^TB reports/ })).toBeVisible();
  await saveScreenshot(page, 'first-screen');
  await page.getByRole('button', { name: 'Try the sample project' }).click();
  await expect(page.getByRole('button', { name: /^Accept/ })).toBeVisible();
  await expect(page.locator('.learner[data-current=true]')).toBeVisible();
  await saveScreenshot(page, 'label');
  for (let count = 1; count <= DECISION_COUNT; count++) {
    await pressAfterReading(page, 'Enter');
    await expect(page.getByRole('contentinfo')).toContainText(`Learned from ${count} doc`);
  }
}

async function captureExport(page: Page): Promise<void> {
  await goTo(page, 'Export');
  await page.getByRole('radio', { name: /^CSV/ }).check();
  await page.getByLabel('Save as').fill('~/gold.csv');
  const exportButton = page.getByRole('button', { name: `Export ${DECISION_COUNT} documents` });
  await expect(exportButton).toBeEnabled();
  await saveScreenshot(page, 'export', 860);
  await exportButton.click();
  await expect(page.getByText(`Wrote ${DECISION_COUNT} rows`)).toBeVisible();
  console.log(readFileSync(join(homeDirectory, 'gold.csv'), 'utf8'));
}

async function captureImport(app: ElectronApplication, page: Page): Promise<void> {
  const notesPath = join(homeDirectory, 'notes.csv');
  const notes = JSON.parse(readFileSync(join(packageDirectory, 'resources/samples/tb-reports.json'), 'utf8'));
  writeFileSync(notesPath, Papa.unparse(notes));
  await app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, notesPath);
  await goTo(page, 'Import');
  await page.getByRole('button', { name: 'Choose files…' }).click();
  await expect(page.getByRole('combobox', { name: 'Text', exact: true })).toHaveValue('text');
  await saveScreenshot(page, 'import');
}

const electron = findElectron();
if (!electron.path) throw new Error(`Cannot open a window: ${electron.missing}.`);
writeFileSync(
  join(homeDirectory, 'preferences.json'),
  JSON.stringify({ person: 'Coder A', window: { theme: 'light' } }),
);
const app = await _electron.launch({
  executablePath: electron.path,
  args: electronArguments,
  env: { ...process.env, HOME: homeDirectory, USERPROFILE: homeDirectory, ASSAY_HOME: homeDirectory },
  timeout: 120_000,
});
try {
  const page = await app.firstWindow({ timeout: 120_000 });
  await captureLabelling(page);
  await captureExport(page);
  await captureImport(app, page);
} finally {
  await app.close();
  rmSync(homeDirectory, { recursive: true, force: true });
}
