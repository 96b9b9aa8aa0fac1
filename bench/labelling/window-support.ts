import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { _electron, type Page } from '@playwright/test';
import { electronArguments, findElectron, hasDisplay, wrapWithDisplay } from '../../scripts/window.ts';
import { computePercentile } from '../support/harness.ts';

/** Whether this process can open the window. If it only lacks a display, the benchmark is run again with one. */
export function canOpenWindow(name: string, data: string) {
  if (!hasDisplay() && wrapWithDisplay().length) {
    const [program, ...words] = wrapWithDisplay(
      process.execPath,
      join(import.meta.dirname, '../run.ts'),
      '--data',
      data,
    );
    spawnSync(program, [...words, name], { stdio: 'inherit' });
    return false;
  }
  const { path, missing } = findElectron();
  if (!path) console.log(`  Skipped, because ${missing}.`);
  return Boolean(path);
}

export async function launchWindow(project: string) {
  const app = await _electron.launch({ executablePath: findElectron().path, args: [...electronArguments, project] });
  const page = await app.firstWindow();
  page.setDefaultTimeout(1_800_000);
  return { app, page };
}

export const waitForFirstNote = (page: Page) => page.waitForFunction(() => document.getElementById('note'));

/** Waits until the engine is idle and no job is running. */
export const waitUntilIdle = (page: Page) =>
  page.waitForFunction(
    () => document.querySelector('.learner[data-current=true]') && !document.querySelector('footer .end progress'),
    null,
    { polling: 200 },
  );

export const openScreen = (page: Page, screen: string) =>
  page.getByRole('navigation').getByRole('button', { name: screen, exact: true }).click();

/** Presses a digit. Times are from the key event to the end of the frame that shows the next note, or the new order. */
async function decide(page: Page, digit: number): Promise<{ note: number; queue?: number }> {
  await page.waitForTimeout(450);
  await page.evaluate(() => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    const changed = (element, test = () => true) =>
      new Promise<void>((done) => {
        const observer = new MutationObserver(() => test() && (observer.disconnect(), done()));
        observer.observe(element, { subtree: true, childList: true, characterData: true });
      });
    const [note, footer] = [document.getElementById('note'), document.querySelector('.learner')];
    const [learned, blind] = [footer.textContent, note.parentElement.textContent.includes('Blind sample')];
    const pressed = new Promise((done) => addEventListener('keydown', (key) => done(key.timeStamp), { once: true }));
    const shown = changed(document.body, () => !note.isConnected).then(painted);
    // A blind document is not learned from, so nothing is ranked anew.
    const ranked = blind
      ? undefined
      : changed(footer, () => footer.textContent !== learned)
          .then(() => changed(document.querySelector('[aria-label=Queue] ol')))
          .then(painted);
    window.times = Promise.all([pressed, shown, ranked]).then(([from, note, queue]) => ({
      note: note - from,
      queue: queue && queue - from,
    }));
  });
  await page.keyboard.press(String(digit));
  return page.evaluate(() =>
    Promise.race([window.times, new Promise((_, fail) => setTimeout(fail, 20_000, new Error('Nothing changed.')))]),
  );
}

/** The 95th percentiles, in milliseconds. */
export async function decideMany(page: Page, count = 50) {
  const times = [];
  for (let turn = 0; turn < count; turn++) times.push(await decide(page, 1 + (turn % 4)));
  const p95 = (key: string) =>
    computePercentile(
      times.flatMap((time) => time[key] ?? []),
      0.95,
    );
  return { note: p95('note'), queue: p95('queue') };
}
