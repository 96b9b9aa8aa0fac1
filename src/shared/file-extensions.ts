import { UserError } from './errors.ts';

/** Extensions from which users and programs infer a format. Any other suffix, such as `.v2`, is part of the name. */
const FORMAT_EXTENSION = /\.(csv|tsv|xls[xm]?|ods|parquet|jsonl?|ris|xml|html?|md|pdf|docx?|zip|gz|assay(-[a-z]+)?)$/i;

/** Replaces or adds the format extension. `extension` includes its dot, and is empty for a directory. */
export function replaceExtension(path: string, extension: string): string {
  return path.replace(FORMAT_EXTENSION, '') + extension;
}

/** Throws if `path` has the extension of another format than `extension`, which is empty for a directory. */
export function checkExtension(path: string, extension: string, formatTitle: string): void {
  const actual = FORMAT_EXTENSION.exec(path)?.[0];
  if (!actual || actual.toLowerCase() === extension) return;
  const advice = extension ? `End the name in ${extension}.` : 'It is a folder, so leave the extension out.';
  throw new UserError(`${path} ends in ${actual}, but the format is ${formatTitle}. ${advice}`);
}
