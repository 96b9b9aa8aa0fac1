import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createKeywordNotes } from '../support/keyword-notes.ts';
import { expect, goTo, pressAfterReading, test } from './window.ts';

/** If it were ever read as HTML or SVG, in text or in an attribute, it would make an element called x-leak. */
const addMarkup = (name: string) => `"'><x-leak>${name}`;

async function expectOnlyText(page, location: string) {
  await expect(page.getByText('Loading…')).toHaveCount(0);
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  expect(await page.locator('x-leak').count(), location).toBe(0);
}

test('markup stays text on every screen, chart and report', async ({ assay, writeRows, launch, folder }) => {
  test.slow();
  const project = `${addMarkup('project')}.assay`;
  const notes = createKeywordNotes(130).map(({ id, text, labels }, index) => ({
    ...{
      id: addMarkup(id),
      text: `${addMarkup('note')} ${text}`,
      [addMarkup('column')]: addMarkup('value'),
      patient: addMarkup(id),
    },
    ...(index < 120 && { labels: labels.map(addMarkup), annotator: addMarkup('A') }),
  }));
  const disputed = notes
    .slice(0, 3)
    .map((note) => ({ ...note, labels: [addMarkup('heart')], annotator: addMarkup('B') }));
  assay('new', project, '--task', 'single', '--blind-share', '0.3');
  assay('import', project, writeRows(`${addMarkup('file')}.jsonl`, [...notes, ...disputed]));
  assay('label', project, notes[1].id, '--unsure', '--comment', addMarkup('comment'), '--annotator', addMarkup('C'));
  assay('remove', project, notes[5].id, '--reason', addMarkup('reason'), '--yes');
  assay('train', project, '--model', 'naive-bayes');
  assay('release', 'create', project, addMarkup('release'));
  assay('report', project, '-o', 'report.html', '--with-text');

  const { app, page } = await launch(project);
  const expectVisible = (name: string) =>
    expect(page.getByText(addMarkup(name)).filter({ visible: true }).first()).toBeVisible();
  await expectVisible('project');
  await page.getByLabel('Your name').fill(addMarkup('D'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: `Working as ${addMarkup('D')}` })).toBeVisible();
  await expect(page.locator('#note')).toContainText(addMarkup('note'));
  await pressAfterReading(page, '1');
  await expect(page.getByText(/^Saved /)).toBeVisible();
  await expectOnlyText(page, 'Label');

  const expected = {
    ...{ Documents: 'note', Import: 'file', Evaluate: 'heart', Adjudication: 'comment', Agreement: 'B', People: 'C' },
    ...{ Guidelines: 'lung', Releases: 'release', 'Audit trail': 'reason' },
  };
  const checkView = async (name: string) => {
    if (expected[name]) await expectVisible(expected[name]);
    delete expected[name];
    await expectOnlyText(page, name);
  };
  for (const screen of await page.getByRole('navigation').getByRole('button').allInnerTexts()) {
    await goTo(page, screen);
    await checkView(screen);
    for (const view of await page
      .getByRole('group', { name: /^(Team|View)$/ })
      .getByRole('button')
      .all()) {
      await view.click();
      await checkView((await view.innerText()).replace(/\s*\d+$/, ''));
    }
  }
  expect(expected).toEqual({});

  const opened = app.waitForEvent('window');
  await app.evaluate(
    ({ BrowserWindow }, url) => new BrowserWindow({ webPreferences: { partition: 'report' } }).loadURL(url),
    pathToFileURL(join(folder, 'report.html')).href,
  );
  const report = await opened;
  for (const name of ['project', 'heart', 'note'])
    expect(await report.locator('body').textContent()).toContain(addMarkup(name));
  await expectOnlyText(report, 'the report');

  assay('release', 'export', project, addMarkup('release'), 'released');
  // Markdown passes on any tag whose bracket is not escaped.
  const sheet = readFileSync(join(folder, 'released', 'DATASHEET.md'), 'utf8');
  expect([/x-leak/.test(sheet), /(?<!\\)<x-leak/.test(sheet)]).toEqual([true, false]);
});
