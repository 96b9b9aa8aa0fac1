// The Linux app as `npm run package` makes it, moved out of the checkout.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { flipFuses, FuseV1Options as Fuse, FuseVersion, getCurrentFuseWire } from '@electron/fuses';
import { findElectron, findProgram, packageDirectory } from '../../scripts/window.ts';
import { writeCountingEncoder } from '../support/encoder.ts';
import { outsideCheckout, runLoop } from './installed.ts';
import { expect, goTo, pressAfterReading, test } from './window.ts';

let output: string;
const getAppPath = (path = '') => join(output, 'My apps', path);

test.beforeAll(() => {
  test.skip(process.platform !== 'linux', 'only the Linux package is tested');
  const { missing } = findElectron();
  test.skip(Boolean(missing), missing);
  test.setTimeout(600_000);
  output = mkdtempSync(join(tmpdir(), 'assay-package-'));
  execFileSync(process.execPath, ['scripts/package.ts', '--dir', '--output', output], { cwd: packageDirectory });
  const unpacked = readdirSync(output).find((name) => name.endsWith('-unpacked'));
  renameSync(join(output, unpacked), getAppPath());
});

test.afterAll(() => output && rmSync(output, { recursive: true, force: true }));

test('the package has hardened fuses, and only this platform’s binaries', async () => {
  const wire = await getCurrentFuseWire(getAppPath('assay-desktop'));
  const fuses = {
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    OnlyLoadAppFromAsar: '1',
    EnableEmbeddedAsarIntegrityValidation: '1',
  };
  for (const [name, state] of Object.entries(fuses)) expect(String.fromCharCode(wire[Fuse[name]]), name).toBe(state);

  const files = readdirSync(getAppPath('resources'), { recursive: true });
  const binaries = files.filter((path) => /\.(node|dll|exe|dylib|so[.\d]*)$/.test(path));
  expect(binaries.map((path) => basename(path))).toContain('onnxruntime_binding.node');
  expect(binaries.filter((path) => !new RegExp(`/linux[/-]${process.arch}\\b`).test(path))).toEqual([]);
});

test('the packaged command line runs the loop, with no display and through a link', async ({ folder, env }) => {
  symlinkSync(getAppPath('resources/bin/assay'), join(folder, 'assay'));
  await runLoop(join(folder, 'assay'), folder, { ...outsideCheckout(env), DISPLAY: '' });
});

test('add-to-desktop makes the app the opener of projects', ({ folder, env }) => {
  test.skip(!findProgram('xdg-mime') || !findProgram('update-mime-database'), 'xdg-utils is not installed');
  const user = { PATH: env.PATH, HOME: folder };
  execFileSync(getAppPath('resources/bin/add-to-desktop'), { env: user, stdio: 'pipe' });
  const readDataFile = (path: string) => readFileSync(join(folder, '.local/share', path), 'utf8');
  const [, type] = /:(.*):\*\.assay$/m.exec(readDataFile('mime/globs2'));
  const opener = execFileSync('xdg-mime', ['query', 'default', type], { env: user, encoding: 'utf8' }).trim();
  const entry = readDataFile(`applications/${opener}`);
  expect(realpathSync(/^Exec=(.*) %f$/m.exec(entry)[1])).toBe(realpathSync(getAppPath('assay-desktop')));
  expect(readFileSync(/^Icon=(.*)$/m.exec(entry)[1], 'latin1')).toMatch(/^.PNG/);
});

test('the packaged app runs the loop', async ({ launch, folder, assay }) => {
  // Playwright needs this one fuse.
  const program = getAppPath('assay-inspectable');
  cpSync(getAppPath('assay-desktop'), program);
  await flipFuses(program, { version: FuseVersion.V1, [Fuse.EnableNodeCliInspectArguments]: true });

  assay('new', 'ward.assay', '--task', 'tb', '--blind-share', '0');
  const notes = [
    'id,text',
    'a,Cough from pulmonary tuberculosis.',
    'b,Fever from bronchopneumonia.',
    'c,Cough and rash.',
  ];
  writeFileSync(join(folder, 'notes.csv'), notes.join('\n'));
  const { app, page, choose } = await launch('ward.assay', program);
  expect(await app.evaluate(({ app }) => app.getAppPath())).toBe(getAppPath('resources/app.asar'));
  const getButton = (name: string) => page.locator('main').getByRole('button', { name, exact: true });

  await choose(join(folder, 'notes.csv'));
  await getButton('Choose files…').click();
  await getButton('Import').click();
  await expect(page.getByText('3 documents added')).toBeVisible();
  await goTo(page, 'Settings');
  await page.getByLabel('Model name or folder').fill(writeCountingEncoder(join(folder, 'counting')));
  await getButton('Add encoder').click();
  await expect(page.getByRole('radio', { name: /counting/ })).toBeChecked();

  for (const [decided, words] of ['tuberculosis', 'bronchopneumonia'].entries()) {
    await goTo(page, 'Documents');
    await page.locator('main').getByRole('button', { name: words }).click();
    await expect(page.locator('#note mark.tinted').filter({ hasText: words }).first()).toBeVisible();
    await pressAfterReading(page, String(decided + 1));
    await expect(page.getByRole('contentinfo')).toContainText(`Learned from ${decided + 1} doc`);
  }

  await goTo(page, 'Export');
  await expect(page.getByLabel('Save as')).not.toBeEmpty();
  await page.getByLabel('Save as').fill(join(folder, 'gold.jsonl'));
  await getButton('Export 2 documents').click();
  await expect(page.getByText('Wrote 2 rows')).toBeVisible();
  expect(readFileSync(join(folder, 'gold.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)).toMatchObject([
    { id: 'a', labels: ['TB'] },
    { id: 'b', labels: ['Non-TB'] },
  ]);
});
