import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageDirectory } from '../../scripts/window.ts';
import { expect, goTo, inspect, test as base, waitForKeyGuard } from './window.ts';

/** Builds a copy of the app that includes the two files of the toy question type. */
const test = base.extend({
  async appDirectory({ folder }, use) {
    const directory = join(folder, 'app');
    for (const name of ['package.json', 'bin'])
      cpSync(join(packageDirectory, name), join(directory, name), { recursive: true });
    for (const name of ['node_modules', 'resources'])
      symlinkSync(join(packageDirectory, name), join(directory, name), 'junction');
    const options = ['--config', 'test/e2e/toy-question/electron.vite.config.ts', '--outDir', join(directory, 'out')];
    execFileSync(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', ...options], {
      cwd: packageDirectory,
      stdio: 'pipe',
    });
    await use(directory);
  },
});

const notes = [
  { id: 'n1', text: 'No pain today.' },
  { id: 'n2', text: 'The ankle aches on the stairs.' },
  { id: 'n3', text: 'The worst headache of her life.' },
  { id: 'n4', text: 'Back pain keeps him awake.' },
];
const gradesByAnnotator = {
  'Coder A': { n1: 0, n2: 5, n3: 10, n4: 7 },
  'Coder B': { n1: 0, n2: 6, n3: 10, n4: 4 },
};

const clickButton = (parent, name) => parent.getByRole('button', { name, exact: true }).click();

/** Grades the open document, and returns its id once it has left the screen. */
async function gradeDocument(page, grades) {
  const id = await page.getByRole('heading', { name: /^n\d$/ }).textContent();
  await waitForKeyGuard(page);
  await clickButton(page.getByRole('group', { name: 'Grade' }), String(grades[id]));
  await expect(page.getByRole('heading', { name: id, exact: true })).toBeHidden();
  return id;
}

test('a question type from one main file and one panel is labelled, compared and exported', async ({
  assay,
  writeRows,
  launch,
  folder,
}) => {
  test.slow();
  assay('new', 'pain.assay', '--task', 'grade', '--blind-share', '0');
  assay('import', 'pain.assay', writeRows('notes.jsonl', notes));
  const { page } = await launch('pain.assay');
  const openTeamView = async (name) => {
    await goTo(page, 'Team');
    await page.getByRole('group', { name: 'Team' }).getByRole('button', { name }).click();
  };
  await goTo(page, 'Team');
  await page.getByLabel('person decides each document').fill('2');
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('On overlap documents too')).toBeVisible();

  for (const [annotator, grades] of Object.entries(gradesByAnnotator)) {
    await test.step(`${annotator} grades each document`, async () => {
      await page.getByRole('button', { name: 'Working as' }).click();
      await page.getByLabel('Your name').fill(annotator);
      await page.keyboard.press('Enter');
      await expect(page.getByRole('button', { name: `Working as ${annotator}` })).toBeVisible();
      await goTo(page, 'Label');
      for (let index = 0; index < notes.length; index++) {
        const id = await gradeDocument(page, grades);
        await expect(page.getByRole('status').filter({ hasText: 'Saved' })).toHaveText(
          `Saved ${id} Grade ${grades[id]}`,
        );
      }
    });
  }

  await test.step('equal grades become gold, and different grades conflict', async () => {
    await goTo(page, 'Documents');
    await expect(page.getByRole('button', { name: /^n\d/ })).toHaveText([
      /n1.*Grade 0/s,
      /n2.*Conflict/s,
      /n3.*Grade 10/s,
      /n4.*Conflict/s,
    ]);
  });

  await test.step('agreement uses the distance between grades', async () => {
    await openTeamView('Agreement');
    await expect(page.getByText('compared by their squared difference')).toBeVisible();
    // Krippendorff's interval alpha is 1 − Do / De. Do = 2 × (1² + 3²) / 8, and the eight grades have a sum of squared
    // deviations of 105.5, so De = 2 × 105.5 / 7. Nominal alpha would be 0.462.
    const cells = page.getByRole('row', { name: 'Coder A and Coder B' }).getByRole('cell');
    await expect(cells.nth(5)).toContainText('0.917');
    await inspect(page, 'toy-agreement');
  });

  await test.step('the conflicts are adjudicated', async () => {
    await openTeamView('Adjudication');
    const answers = page.getByRole('list', { name: 'Answers' });
    await expect(answers).toContainText('Coder A Grade 5');
    await expect(answers).toContainText('Coder B Grade 6');
    await inspect(page, 'toy-adjudication');
    for (let index = 0; index < 2; index++) await gradeDocument(page, { n2: 6, n4: 3 });
    await expect(page.getByText('Nothing to adjudicate')).toBeVisible();
  });

  await test.step('the window and the command line export the gold grades', async () => {
    const expected = { n1: 0, n2: 6, n3: 10, n4: 3 };
    const parseGrades = (jsonLines) =>
      Object.fromEntries(
        jsonLines
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
          .map(({ id, grade }) => [id, grade]),
      );
    await goTo(page, 'Export');
    await page.getByRole('radio', { name: /^JSON Lines/ }).check();
    await page.getByLabel('Save as').fill(join(folder, 'gold.jsonl'));
    await clickButton(page, 'Export 4 documents');
    await expect(page.getByText('Wrote 4 rows')).toBeVisible();
    expect(parseGrades(readFileSync(join(folder, 'gold.jsonl'), 'utf8'))).toEqual(expected);
    expect(parseGrades(assay('export', 'pain.assay'))).toEqual(expected);
  });

  await test.step('a work package holds the question type', () => {
    writeFileSync(join(folder, 'passphrase.txt'), 'grades on a memory stick');
    const options = ['--passphrase-file', 'passphrase.txt', '--json'];
    assay('new', 'lead.assay', '--task', 'grade');
    assay('import', 'lead.assay', 'notes.jsonl');
    const { packages } = JSON.parse(assay('package', 'lead.assay', 'Coder C', '-o', folder, ...options));
    assay('unpack', packages[0].path, 'copy.assay', ...options);
    expect(JSON.parse(assay('status', 'copy.assay', '--json')).task).toBe('grade');
  });
});
