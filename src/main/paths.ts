import { extname, join } from 'node:path';
import envPaths from 'env-paths';

// This module runs from src/main or, bundled, from out/main. Both are two levels below the package directory.
const packageDirectory = join(import.meta.dirname, '..', '..');

/** A file that ships with Assay. */
export function getResourcePath(...parts: string[]): string {
  // The packaged app keeps these beside its archive, which ONNX Runtime and the command line cannot read.
  return join(packageDirectory.replace(/app\.asar$/, 'app.asar.unpacked'), 'resources', ...parts);
}

/** A path in the Assay home directory, which holds encoders, terminology releases and preferences. */
export function getHomePath(...parts: string[]): string {
  return join(process.env.ASSAY_HOME ?? envPaths('assay', { suffix: '' }).data, ...parts);
}

/** The script that a worker thread or the inference process starts from. */
export function getEntryPath(name: 'worker' | 'inference'): string {
  return join(import.meta.dirname, name + extname(import.meta.filename));
}

export const rendererDirectory = join(packageDirectory, 'out', 'renderer');
export const preloadScript = join(packageDirectory, 'out', 'preload', 'index.cjs');
