import { readFileSync } from 'node:fs';
import { getResourcePath } from '../../paths.ts';

export interface CatalogueEntry {
  /** On the model hub. */
  name: string;
  title: string;
  about: string;
  /** The size of the download. */
  megabytes: number;
  licence: string;
}

/** The encoders that Assay offers to download. The first is the small one to start with. */
export function readCatalogue(): CatalogueEntry[] {
  return JSON.parse(readFileSync(getResourcePath('models', 'catalogue.json'), 'utf8'));
}
