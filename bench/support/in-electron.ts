// Electron's allocator rejects blocks that Node's accepts, so memory is measured where the app runs its networks.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { electronArguments, wrapWithDisplay } from '../../scripts/window.ts';
import { createWorkDirectory } from './harness.ts';

/** Runs `bench/SCRIPT` in a utility process, and returns the JSON that it prints. Without Electron it returns nothing. */
export function runInElectron(script: string, ...args: string[]) {
  const host = join(createWorkDirectory(`electron-${basename(script)}`), 'host.cjs');
  const call = [join(import.meta.dirname, '..', script), args].map((value) => JSON.stringify(value));
  writeFileSync(
    host,
    `const { app, utilityProcess } = require('electron');
     app.setPath('userData', __dirname);
     app.whenReady().then(() => utilityProcess.fork(${call}).once('exit', (status) => app.exit(status)));`,
  );
  let electron: string;
  try {
    electron = createRequire(import.meta.url)('electron');
  } catch {
    return console.log('  Skipped, because Electron could not be downloaded.');
  }
  const [program, ...words] = wrapWithDisplay(electron, ...electronArguments.with(-1, host));
  return JSON.parse(/^\{.*\}$/m.exec(execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe' }))![0]);
}
