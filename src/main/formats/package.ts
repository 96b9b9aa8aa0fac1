// A package is gzipped JSON Lines, by default encrypted with age. It contains no file paths.
import { createReadStream, statSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { Decrypter, Encrypter } from 'age-encryption';
import { UserError } from '../../shared/errors.ts';
import { writeAtomically } from './atomic.ts';
import { checkUnpackedSize, limits } from './limits.ts';
import { detectPackageEncoding } from './package-encoding.ts';

const NEWLINE = 10;
/** scrypt with N = 2¹⁷ and r = 8, which takes 128 MB. */
const WORK_FACTOR = 17;

function createEncrypter(passphrase: string): Encrypter {
  const cipher = new Encrypter();
  cipher.setPassphrase(passphrase);
  cipher.setScryptWorkFactor(WORK_FACTOR);
  return cipher;
}

function createDecrypter(passphrase: string): Decrypter {
  const cipher = new Decrypter();
  cipher.addPassphrase(passphrase);
  return cipher;
}

/** Encrypts an empty message with `passphrase`. Decrypting it later verifies a passphrase. */
export function createPassphraseVerifier(passphrase: string): Promise<Uint8Array> {
  return createEncrypter(passphrase).encrypt('');
}

export function verifyPassphrase(verifier: Uint8Array, passphrase: string): Promise<boolean> {
  return createDecrypter(passphrase)
    .decrypt(verifier)
    .then(
      () => true,
      () => false,
    );
}

/** An error in either stream destroys both and propagates to the reader of the result. */
function pipeThrough(source: Readable, step: NodeJS.ReadWriteStream & Readable): Readable {
  return pipeline(source, step, () => {});
}

const toWeb = (stream: Readable): ReadableStream<Uint8Array> => Readable.toWeb(stream) as ReadableStream<Uint8Array>;

export async function writePackage(
  path: string,
  lines: Iterable<unknown>,
  { passphrase, ...options }: { passphrase: string | null; replace: boolean; signal: AbortSignal },
): Promise<void> {
  const text = Iterator.from(lines).map((line) => `${JSON.stringify(line)}\n`);
  const zipped = pipeThrough(Readable.from(text, { highWaterMark: 1 }), createGzip({ level: 3 }));
  await writeAtomically(path, passphrase === null ? zipped : await createEncrypter(passphrase).encrypt(toWeb(zipped)), {
    ...options,
    inheritAcl: true,
  });
}

export function createCorruptPackageError(path: string, cause = 'it is damaged or incomplete'): UserError {
  return new UserError(`${path} cannot be used: ${cause}. Nothing was changed. Ask for a new copy.`);
}

async function openCompressedStream(path: string, passphrase: string | null): Promise<Readable> {
  const encoding = detectPackageEncoding(path);
  if (encoding === 'project') throw new UserError(`${path} is a project, not a package. Open it as a project.`);
  if (encoding === 'plain') return createReadStream(path);
  if (passphrase === null) throw new UserError(`${path} is encrypted. Give its passphrase.`);
  const bytes = createReadStream(path);
  try {
    return Readable.from(await createDecrypter(passphrase).decrypt(toWeb(bytes)));
  } catch {
    bytes.destroy();
    throw new UserError(`That passphrase does not open ${path}. If it is the right one, the file is damaged.`);
  }
}

/** Yields each parsed line. Corruption may be detected only after the last line, so commit nothing before that. */
export async function* readPackage(path: string, passphrase: string | null): AsyncGenerator<unknown> {
  const zipped = await openCompressedStream(path, passphrase);
  const { size } = statSync(path);
  let lineChunks: Buffer[] = [];
  let [uncompressedBytes, lineStart] = [0, 0];
  try {
    for await (const chunk of pipeThrough(zipped, createGunzip({ chunkSize: 2 ** 20 })) as AsyncIterable<Buffer>) {
      let offset = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, offset)) >= 0; offset = end + 1) {
        yield JSON.parse(Buffer.concat([...lineChunks, chunk.subarray(offset, end)]).toString());
        [lineChunks, lineStart] = [[], uncompressedBytes + end + 1];
      }
      lineChunks.push(chunk.subarray(offset));
      uncompressedBytes += chunk.length;
      checkUnpackedSize(path, size, uncompressedBytes);
      if (uncompressedBytes - lineStart > limits.wholeFile) break;
    }
  } catch {
    // The parser's own message would quote the notes.
    throw createCorruptPackageError(path);
  }
  if (lineStart < uncompressedBytes) throw createCorruptPackageError(path);
}
