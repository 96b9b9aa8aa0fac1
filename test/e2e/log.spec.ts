import { readFileSync } from 'node:fs';
import { expect, test } from './window.ts';

test('Help opens the log that the desktop and the command line share', async ({ launch, assay, writeRows }) => {
  assay('new', 'p.assay', '--task', 'tb');
  assay('import', 'p.assay', writeRows('Zebulon.jsonl', [{ id: 'n1', text: 'Zebulon has tuberculosis.' }]));
  expect(() => assay('label', 'p.assay', 'n1', 'Zebulon')).toThrow(/Zebulon/);
  const { app, page } = await launch('p.assay');
  await expect(page.locator('#note')).toContainText('Zebulon');

  const logPath = await app.evaluate(({ Menu, shell }) => {
    const { promise, resolve } = Promise.withResolvers();
    shell.openPath = async (path) => (resolve(path), '');
    const { submenu } = Menu.getApplicationMenu().items.find(({ label }) => label === '&Help');
    submenu.items.find(({ label }) => label === 'Open the log').click();
    return promise;
  });
  const log = readFileSync(logPath, 'utf8');
  for (const expected of [
    'cli started',
    'job import finished',
    'command assay label',
    'UserError',
    'desktop started',
  ]) {
    expect(log).toContain(expected);
  }
  expect(log).not.toMatch(/Zebulon|tuberculosis|p\.assay/);
});
