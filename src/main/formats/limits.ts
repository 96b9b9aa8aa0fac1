import { UserError } from '../../shared/errors.ts';
import { formatCount } from '../../shared/format.ts';

/** Input size limits. docs/importing.md lists the same values. */
export const limits = {
  /** Characters in one document's text. */
  text: 5_000_000,
  /** Characters that one record takes in its file, with all its fields and markup. */
  record: 32_000_000,
  /** Characters in an id, a patient, a label or an annotator's name. */
  name: 500,
  /** Levels of JSON or XML. */
  nesting: 100,
  /** Nesting depth of archives. */
  packing: 3,
  /** Bytes of a file that cannot be streamed, and is read whole. */
  wholeFile: 256 * 2 ** 20,
  /** Bytes in one row group of a Parquet file, which is read whole. */
  rowGroup: 2 ** 30,
  /** Bytes that one archive unpacks to. */
  unpacked: 100 * 2 ** 30,
  /** Compression ratio, enforced once the uncompressed size exceeds `wholeFile`. */
  expansion: 500,
};

/** Throws if the `length` of an unterminated record exceeds `limits.record`. */
export function checkRecordLength(length: number, location: string): void {
  if (length <= limits.record) return;
  throw new UserError(
    `${location}: this record exceeds the limit of ${formatCount(limits.record)} characters. ` +
      'Look for a quote or a bracket that is never closed.',
  );
}

export function checkUnpackedSize(name: string, compressedBytes: number, uncompressedBytes: number): void {
  if (uncompressedBytes <= Math.min(limits.unpacked, Math.max(limits.wholeFile, compressedBytes * limits.expansion)))
    return;
  throw new UserError(
    `${name} unpacks to more than the limit of ${limits.expansion} times its size, ` +
      `or ${limits.unpacked / 2 ** 30} GB. If you trust it, unpack it yourself and import what it holds.`,
  );
}

export function checkWholeFileSize(name: string, size: number): void {
  if (size <= limits.wholeFile) return;
  throw new UserError(`${name} is over the limit of ${limits.wholeFile / 2 ** 20} MB for a file of its kind.`);
}

export function createNestingError(location: string): UserError {
  return new UserError(`${location}: this is nested deeper than the limit of ${limits.nesting} levels.`);
}
