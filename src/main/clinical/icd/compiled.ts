import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { getResourcePath } from '../../paths.ts';
import { Terminology, type TerminologySource } from './terminology.ts';

export const bundledTerminologyPath = getResourcePath('terminology', 'icd-10-cm.json.gz');

/** Serialises `source` as gzipped JSON. */
export function compileTerminology(source: TerminologySource): Uint8Array {
  return gzipSync(JSON.stringify(source), { level: 9 });
}

export function loadTerminology(path: string = bundledTerminologyPath): Terminology {
  return new Terminology(JSON.parse(gunzipSync(readFileSync(path)).toString()) as TerminologySource);
}
