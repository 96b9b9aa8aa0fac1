import { createTopicNotes } from '../support/topics.ts';
import { expect, goTo, inspect, test } from './window.ts';

const report =
  'Six weeks of cough and night sweats. The chest film shows a cavity in the right upper lobe. Sputum was sent.';

test('duplicates are flagged, preparation is a setting, and a file can be replayed', async ({
  assay,
  writeRows,
  launch,
}) => {
  const duplicates = [
    { id: 'first', text: report, labels: ['heart'] },
    { id: 'second', text: `${report} Signed.`, labels: ['gut'] },
  ];
  assay('new', 'p.assay', '--task', 'single', '--blind-share', '0');
  assay('import', 'p.assay', writeRows('twins.jsonl', duplicates));
  const { page, choose } = await launch('p.assay');

  await goTo(page, 'Documents');
  await page.getByRole('button', { name: 'Duplicates' }).click();
  await expect(page.getByText('1 set, 1 with conflicting labels')).toBeVisible();
  await inspect(page, 'duplicates');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^first/ })
    .click();
  const notice = page.getByRole('group', { name: 'Nearly the same text as 1 other document' });
  await expect(notice).toContainText(/Conflicting labels\s*second.*gut/s);
  await inspect(page, 'duplicate-notice');

  await goTo(page, 'Settings');
  await page.getByRole('checkbox', { name: 'Lemmas' }).uncheck();
  await expect.poll(() => assay('settings', 'p.assay', '--json')).toContain('"lemmas":false');
  await goTo(page, 'Evaluate');
  await page.getByRole('button', { name: 'Simulation' }).click();
  await choose(writeRows('known.jsonl', createTopicNotes(90)));
  const form = page.locator('form', { hasText: 'Labelled file' });
  await form.getByRole('button', { name: 'Browse…' }).first().click();
  await form.getByLabel('Decisions').fill('30');
  await form.getByRole('button', { name: 'Simulate' }).click();
  await expect(page.getByText(/Accuracy\s+\d+\.\d% after 30 decisions/)).toBeVisible();
  await page.getByText('Simulated learning curve').first().scrollIntoViewIfNeeded();
  await inspect(page, 'simulate');
});
