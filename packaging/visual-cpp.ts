import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const RUNTIME_LIBRARY = /(?:msvcp|vcruntime|concrt)140\w*\.dll/gi;

/**
 * Copies the Visual C++ libraries that the binaries in `directory` import from `source` into `directory`, which Windows
 * searches first. Installing Microsoft's redistributable instead would need admin rights.
 */
export async function addVisualCppRuntime(directory: string, source: string): Promise<void> {
  const binaries = await readdir(directory);
  // `binaries` grows during the loop, since one library can import another.
  for (const binary of binaries) {
    const imported = (await readFile(join(directory, binary), 'latin1')).match(RUNTIME_LIBRARY) ?? [];
    for (const library of imported.map((name) => name.toLowerCase())) {
      if (binaries.includes(library)) continue;
      if (!existsSync(join(source, library))) {
        throw new Error(
          `${library} is not in ${source}. Install the latest Visual C++ Redistributable, and try again.`,
        );
      }
      await copyFile(join(source, library), join(directory, library));
      binaries.push(library);
    }
  }
}
