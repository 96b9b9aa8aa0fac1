import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { findElectron, packageDirectory, sandboxArguments } from '../../scripts/window.ts';

export const BIN = join(packageDirectory, 'bin/assay.js');

interface Window {
  app: ElectronApplication;
  page: Page;
  /** Makes the system's next file dialog answer with these paths. */
  choose(...paths: string[]): Promise<void>;
}

interface Fixtures {
  /** A temporary directory, which also holds this test's ASSAY_HOME. */
  folder: string;
  env: Record<string, string>;
  /** The built app that `assay` and `launch` run. */
  appDirectory: string;
  /** Runs the command line in `folder`, and returns its stdout. */
  assay(...args: string[]): string;
  /** Writes `rows` as JSON Lines to `name` in `folder`, and returns the path. */
  writeRows(name: string, rows: object[]): string;
  /** Starts real Electron or a packaged app, with a project if one is named. An error in the page fails the test. */
  launch(project?: string, packaged?: string): Promise<Window>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), 'assay-e2e-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  },

  env: ({ folder }, use) => use({ ...process.env, ASSAY_HOME: join(folder, 'home') }),

  appDirectory: packageDirectory,

  assay: ({ folder, env, appDirectory }, use) =>
    use((...args) =>
      execFileSync(process.execPath, [join(appDirectory, 'bin/assay.js'), ...args], {
        cwd: folder,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    ),

  writeRows: ({ folder }, use) =>
    use((name, rows) => {
      writeFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      return join(folder, name);
    }),

  async launch({ folder, env, appDirectory }, use) {
    const electron = findElectron();
    base.skip(!electron.path, electron.missing);
    const apps: ElectronApplication[] = [];
    const errors: string[] = [];
    await use(async (project, packaged) => {
      const args = [...sandboxArguments, ...(packaged ? [] : [appDirectory]), ...(project ? [project] : [])];
      const app = await _electron.launch({ executablePath: packaged ?? electron.path, args, env, cwd: folder });
      apps.push(app);
      const page = await app.firstWindow();
      watchErrors(page, errors);
      const choose = (...paths: string[]) =>
        app.evaluate(({ dialog }, filePaths) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
          dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
        }, paths);
      return { app, page, choose };
    });
    await Promise.all(apps.map((app) => app.close().catch(() => {})));
    expect(errors).toEqual([]);
  },
});

export function watchErrors(page: Page, errors: string[]) {
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
}

export function goTo(page: Page, screen: string) {
  return page.getByRole('navigation').getByRole('button', { name: screen, exact: true }).click();
}

/** Waits until input is no longer ignored as meant for the previous document. */
export function waitForKeyGuard(page: Page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 450))));
}

/** Presses `key` after the key guard has expired. An earlier press would be ignored. */
export async function pressAfterReading(page: Page, key: string) {
  await waitForKeyGuard(page);
  await page.keyboard.press(key);
}

/** A small laptop's screen, at 100% and at 150%. */
const SMALL_SCREENS = { laptop: [1280, 720], zoomed: [853, 480] };

async function saveSmallScreenshots(page: Page, stem: string) {
  const devtools = await page.context().newCDPSession(page);
  for (const [size, [width, height]] of Object.entries(SMALL_SCREENS)) {
    await devtools.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    writeFileSync(`${stem}-${size}.png`, (await devtools.send('Page.captureScreenshot')).data, 'base64');
  }
  await devtools.send('Emulation.clearDeviceMetricsOverride');
  await devtools.detach();
}

/**
 * Fails on a serious axe violation, in light and in dark. With ASSAY_SHOTS set, saves screenshots in that directory.
 */
export async function inspect(page: Page, name: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    if (process.env.ASSAY_SHOTS) {
      mkdirSync(process.env.ASSAY_SHOTS, { recursive: true });
      await page.screenshot({ path: join(process.env.ASSAY_SHOTS, `${name}-${colorScheme}.png`) });
    }
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes[0].html}`)).toEqual([]);
  }
  if (process.env.ASSAY_SHOTS) await saveSmallScreenshots(page, join(process.env.ASSAY_SHOTS, name));
}

export { expect };
