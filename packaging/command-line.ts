import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { packageDirectory } from '../scripts/window.ts';

/**
 * Copies the package and a Node binary beside the app's archive. The fuses prevent Electron from running as Node, and
 * Electron itself has no standard input on Windows, and writes a blank line before any output.
 */
export async function addCommandLine(resources: string, platform: NodeJS.Platform): Promise<void> {
  const copy = (from: string, ...to: string[]): Promise<void> =>
    cp(join(packageDirectory, from), join(resources, ...to), { recursive: true, dereference: true });

  for (const name of ['package.json', 'LICENSE', 'bin', 'out', 'resources'])
    await copy(name, 'app.asar.unpacked', name);
  const node = platform === 'win32' ? 'node.exe' : 'node';
  await copy(`node_modules/node/bin/${node}`, 'app.asar.unpacked', 'bin', node);

  const scripts = platform === 'win32' ? ['assay.cmd'] : platform === 'linux' ? ['assay', 'add-to-desktop'] : ['assay'];
  for (const name of scripts) await copy(`packaging/bin/${name}`, 'bin', name);
}
