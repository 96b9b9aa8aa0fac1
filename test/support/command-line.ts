import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from './directories.ts';

/** Set by `.ci/with-wine`. */
const wineRoot = process.env.ASSAY_WINE_ROOT;
const BIN = join(import.meta.dirname, '../../bin/assay.js');

export const expectedPlatform = wineRoot ? 'win32' : process.platform;

/** Converts an absolute `path` of the test process to the form that the Node under test uses. */
export const toTargetPath = (path: string) => (wineRoot ? `Z:${path.replaceAll('/', '\\')}` : path);

/** Runs the Node under test: the Windows build if `ASSAY_WINE_ROOT` is set, and otherwise the current one. */
export async function runNode(args: string[], env: Record<string, string> = {}) {
  const wineEnv = {
    HOME: '/root',
    PATH: '/usr/bin',
    LANG: 'C.UTF-8',
    XDG_RUNTIME_DIR: '/tmp',
    WINEDEBUG: '-all',
    ...env,
  };
  const assignments = Object.entries(wineEnv).map(([name, value]) => `${name}=${value}`);
  const [program, ...programArgs] = wineRoot
    ? ['chroot', wineRoot, 'env', '-i', ...assignments, 'wine', '/node.exe', ...args]
    : [process.execPath, ...args];

  // Under Wine, Node fails with EBADF if stdout or stderr is a Unix pipe.
  const outputDirectory = createTempDirectory();
  const outputPaths = ['stdout', 'stderr'].map((name) => join(outputDirectory, name));
  const descriptors = outputPaths.map((path) => openSync(path, 'w'));
  const child = spawn(program, programArgs, { env: { ...process.env, ...env }, stdio: ['ignore', ...descriptors] });
  descriptors.forEach((descriptor) => closeSync(descriptor));
  const [status] = await once(child, 'exit');
  const [stdout, stderr] = outputPaths.map((path) => readFileSync(path, 'utf8'));
  return { status, stdout, stderr };
}

/** Runs the built command line on the Node under test. */
export const runAssay = (args: string[], env?: Record<string, string>) => runNode([toTargetPath(BIN), ...args], env);
