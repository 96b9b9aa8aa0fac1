// Locates Electron and a display for `npm start`, `npm test` and the benchmarks.
import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

export const packageDirectory = join(import.meta.dirname, '..');

/** Chromium refuses to run its sandbox as root. */
export const sandboxArguments = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
export const electronArguments = [...sandboxArguments, packageDirectory];

export function findProgram(...names: string[]): string | undefined {
  const paths = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)));
  return paths.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Electron's program, which its package downloads on first use, or the reason why no window can be opened. */
export function findElectron(): { path: string; missing?: undefined } | { path?: undefined; missing: string } {
  if (!hasDisplay()) return { missing: 'there is no display' };
  let path: string;
  try {
    path = createRequire(import.meta.url)('electron');
  } catch {
    return { missing: 'Electron could not be downloaded' };
  }
  const { status } = spawnSync(path, ['-e', ''], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
  return status === 0 ? { path } : { missing: 'Electron does not run on this system' };
}

/** The command, under a virtual display if there is no real one and Xvfb is installed. */
export function wrapWithDisplay(...command: string[]): string[] {
  const virtual = !hasDisplay() && findProgram('xvfb-run');
  return virtual ? [virtual, '-a', '-s', '-screen 0 1440x900x24', ...command] : command;
}
