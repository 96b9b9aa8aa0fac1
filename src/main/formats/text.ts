import { ensureString } from 'ensure-string';
import { UserError } from '../../shared/errors.ts';
import { checkRecordLength } from './limits.ts';

/** Text chunks with arbitrary boundaries. */
export type TextChunks = AsyncIterable<string>;

const HEAD_LENGTH = 2 ** 16;
const MAX_UNBROKEN_BYTES = 2 ** 21;

/** Where bytes can be cut without splitting a character, whatever their encoding. 0xDC to 0xDF end a pair in UTF-16. */
function isBoundary(byte: number, index: number, bytes: Uint8Array): boolean {
  return index % 2 === 0 && byte < 128 && index + 1 < bytes.length && (bytes[index + 1] & 0xfc) !== 0xdc;
}

/**
 * Decodes `bytes` as UTF-8, UTF-16 or Windows-1252. `ensureString` detects the encoding only of a whole file, so each
 * chunk is prefixed with the file's first bytes, which contain any byte-order mark.
 */
export async function* decodeText(bytes: AsyncIterable<Buffer> | Buffer[], name: string): AsyncGenerator<string> {
  let prefix: Buffer | undefined;
  let buffer = Buffer.alloc(0);
  let prefixLength = 0;
  for await (const chunk of bytes) {
    buffer = Buffer.concat([buffer, chunk]);
    const boundary = buffer.findLastIndex(isBoundary);
    if (buffer.length - boundary > MAX_UNBROKEN_BYTES)
      throw new UserError(`${name} is not text: it has over 2 MB without a space or a line end.`);
    if (boundary < 0) continue;
    prefix ??= buffer.subarray(0, buffer.findIndex(isBoundary));
    yield ensureString(buffer.subarray(0, boundary)).slice(prefixLength);
    buffer = Buffer.concat([prefix, buffer.subarray(boundary)]);
    prefixLength = ensureString(prefix).length;
  }
  yield ensureString(buffer).slice(prefixLength);
}

/** Returns the `head` of `source` for format detection, and a stream of the whole text, including the head. */
export async function readTextHeader(source: AsyncGenerator<string>): Promise<{ head: string; pieces: TextChunks }> {
  let start = '';
  while (start.length < HEAD_LENGTH) {
    const next = await source.next();
    if (next.done) break;
    start += next.value;
  }
  async function* pieces(): AsyncGenerator<string> {
    yield start;
    yield* source;
  }
  return { head: start.slice(0, HEAD_LENGTH), pieces: pieces() };
}

export async function readAllText(pieces: TextChunks, name: string): Promise<string> {
  let text = '';
  for await (const chunk of pieces) checkRecordLength((text += chunk).length, name);
  return text;
}

export interface LineBatch {
  /** The number of the first line, counted from 1. */
  first: number;
  lines: string[];
}

/** Splits at LF, CRLF or CR. */
export async function* splitLines(pieces: TextChunks, name: string): AsyncGenerator<LineBatch> {
  let first = 1;
  let partialLine = '';
  let isAfterCarriageReturn = false;
  for await (const rawChunk of pieces) {
    const chunk: string = isAfterCarriageReturn && rawChunk.startsWith('\n') ? rawChunk.slice(1) : rawChunk;
    isAfterCarriageReturn = rawChunk.endsWith('\r');
    const lines = chunk.split(chunk.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? '';
    yield { first, lines };
    first += lines.length;
    checkRecordLength(partialLine.length, `${name}, line ${first}`);
  }
  if (partialLine) yield { first, lines: [partialLine] };
}
