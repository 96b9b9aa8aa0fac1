import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createKeywordNotes, topics } from '../support/keyword-notes.ts';
import { expect, goTo, inspect, pressAfterReading, test } from './window.ts';

const LONG_TIMEOUT = { timeout: 120_000 };

test('a network trains with live progress, resumes after a crash, is scheduled, exported and rolled back', async ({
  folder,
  assay,
  writeRows,
  launch,
}) => {
  test.slow();
  const notes = createKeywordNotes(160).map((note, index) => (index < 150 ? note : { ...note, labels: null }));
  assay('new', 'p.assay', '--task', 'single', '--blind-share', '0');
  assay('import', 'p.assay', writeRows('notes.jsonl', notes));
  const first = await launch('p.assay');
  let { page } = first;
  const clickButton = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await goTo(page, 'Models');
  await page.getByLabel('Learner').first().selectOption('text-cnn');
  await page.getByText('Parameters', { exact: true }).click();
  await page.getByLabel('epochs').fill('1000');
  await page.getByLabel('Device').selectOption('cpu');
  await clickButton('Train');
  await expect(page.getByRole('figure', { name: 'Loss' }).getByRole('listitem').getByText('Validation')).toBeVisible(
    LONG_TIMEOUT,
  );
  await expect(page.locator('main').getByText(/^Epoch \d+ of 1000: .* left/)).toBeVisible(LONG_TIMEOUT);
  await inspect(page, 'neural-training');
  first.app.process().kill('SIGKILL');

  ({ page } = await launch('p.assay'));
  await goTo(page, 'Models');
  await clickButton('Resume');
  await expect(page.locator('main').getByText(/^Epoch (?!1 )\d+ of 1000/)).toBeVisible(LONG_TIMEOUT);
  await page.locator('main').getByRole('button', { name: 'Cancel Training' }).click();
  await clickButton('Dismiss');

  await page.getByLabel('Learner').first().selectOption('text-cnn');
  await page.getByText('Parameters', { exact: true }).click();
  await page.getByLabel('Device').selectOption('cpu');
  await clickButton('Train');
  const terms = page.getByRole('img', { name: /^Mean TF-IDF.*wheeze/ });
  await expect(terms).toBeVisible(LONG_TIMEOUT);
  await terms.scrollIntoViewIfNeeded();
  await inspect(page, 'neural-card');

  await clickButton('Export as ONNX…');
  await page.getByLabel('New folder').fill(join(folder, 'onnx'));
  await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
  await clickButton('Done');
  expect(readdirSync(join(folder, 'onnx'))).toEqual(['config.json', 'model.onnx', 'vocabulary.txt']);

  await page.getByLabel('or after every').fill('1');
  await clickButton('Schedule');
  await goTo(page, 'Label');
  await expect(page.getByRole('button', { name: /^Accept/ })).toBeVisible();
  await pressAfterReading(page, 'Enter');
  await expect(page.locator('mark.weighed').first()).toBeVisible();
  await goTo(page, 'Models');
  await expect(page.getByText(/^Trains text-cnn.* validation documents Text CNN/)).toBeVisible(LONG_TIMEOUT);
  await inspect(page, 'neural-scheduled');
  const earlier = page.getByRole('radio', { name: /^Use Text CNN/ }).last();
  await earlier.check();
  await expect(earlier).toBeChecked();
});

test("EECAN's attention is a heat map for the current code", async ({ assay, writeRows, launch }) => {
  test.slow();
  const codes = { heart: 'I20.9', lung: 'J45.909', skin: 'L30.9' };
  const notes = createKeywordNotes(80, { multi: true }).map((note) => ({
    ...note,
    labels: note.labels.map((id) => codes[id]),
  }));
  const open = {
    id: 'new',
    text: 'Clinic review with her daughter: stent, murmur and valve. Nurse saw a blister, ointment given.',
  };
  assay('new', 'p.assay', '--task', 'icd', '--blind-share', '0');
  assay('import', 'p.assay', writeRows('notes.jsonl', [...notes, open]));
  assay('train', 'p.assay', '--model', 'eecan', '--device', 'cpu', '--set', 'blocks=1', 'leastSteps=100');
  const { page } = await launch('p.assay');
  await expect(page.getByText(/with EECAN/)).toBeVisible(LONG_TIMEOUT);
  const getHeatMapWords = () => page.locator('mark.weighed').allTextContents();
  // A code has no heat map if all of its attention is on a word that the coding rules already mark.
  await expect(page.locator('mark').first()).toBeVisible();
  const firstCodeWords = await getHeatMapWords();
  expect(topics.heart).toEqual(expect.arrayContaining(firstCodeWords));
  await page.keyboard.press('ArrowDown');
  await expect.poll(getHeatMapWords).not.toEqual(firstCodeWords);
  expect(topics.skin).toEqual(expect.arrayContaining(await getHeatMapWords()));
  await inspect(page, 'neural-coding');
});
