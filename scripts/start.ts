// npm start [-- PROJECT]: the desktop app, or the same workbench in a browser if no window can be opened.
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { electronArguments, findElectron, packageDirectory } from './window.ts';

/** An exit within this time means that Electron failed to start, as when the system forbids its sandbox. */
const STARTUP_TIMEOUT_MS = 10_000;

const project = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '', path));

function serveToBrowser(reason: string): never {
  console.error(`Assay cannot open its own window, because ${reason}. It will serve the same workbench to a browser.`);
  const bin = join(packageDirectory, 'bin', 'assay.js');
  process.exit(spawnSync(process.execPath, [bin, 'serve', ...project], { stdio: 'inherit' }).status ?? 1);
}

const electron = findElectron();
if (electron.path === undefined) serveToBrowser(electron.missing);

const started = performance.now();
const { status, signal } = spawnSync(electron.path, [...electronArguments, ...project], { stdio: 'inherit' });
const stopped = status === 0 || signal === 'SIGINT' || signal === 'SIGTERM';
if (!stopped && performance.now() - started < STARTUP_TIMEOUT_MS) serveToBrowser('Electron did not start');
process.exit(status ?? 1);
