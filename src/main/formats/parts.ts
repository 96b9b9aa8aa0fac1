import { extname } from 'node:path';
import { UserError } from '../../shared/errors.ts';
import { binaryFormats, textFormats } from './readers/index.ts';
import { type ReaderHints, type ReaderInput, NoDocumentsError, type RecordPart } from './readers/reader.ts';
import type { ImportIssue } from './record.ts';
import {
  checkCompressionRatio,
  readLeadingBytes,
  createGunzipSource,
  openArchive,
  toReadError,
  type FileSource,
  listSources,
} from './sources.ts';
import { decodeText, readTextHeader } from './text.ts';

export type SourcePart = RecordPart & {
  format: string;
  /** The fraction of the whole input that has been read. */
  progress(): number;
};

/** A source's progress range within the whole input (`from`, `width`), and its archive nesting `depth`. */
interface SourcePosition {
  from: number;
  width: number;
  depth: number;
}

type SourceParts = AsyncGenerator<SourcePart | ImportIssue>;

/** Converts `error` in the file `name` to an import issue, so that the other files can still be read. */
export function toImportIssue(name: string, error: unknown): ImportIssue {
  const { message } = toReadError(name, error);
  const kind = error instanceof NoDocumentsError ? 'skipped' : 'rejected';
  if (!message.startsWith(name)) return { kind, place: name, cause: message };
  const [, locationSuffix = '', cause] = /^(, [^:]*(?=:))?:? (.*)$/s.exec(message.slice(name.length)) ?? [];
  return {
    kind,
    place: name + locationSuffix,
    cause: message.charAt(name.length) === ' ' ? `it ${cause}` : (cause ?? message),
  };
}

async function* readAllSourceParts(
  sources: FileSource[],
  hints: ReaderHints,
  { from, width, depth }: SourcePosition,
): SourceParts {
  for (const [index, source] of sources.entries()) {
    try {
      yield* readSourceParts(source, hints, {
        from: from + (width * index) / sources.length,
        width: width / sources.length,
        depth,
      });
    } catch (error) {
      yield toImportIssue(source.name, error);
    }
  }
}

async function* readSourceParts(source: FileSource, hints: ReaderHints, position: SourcePosition): SourceParts {
  const signature = (await readLeadingBytes(source)).toString('latin1', 0, 1024);
  const [isGzip, isZip] = ['\x1f\x8b', 'PK\x03\x04'].map((start) => signature.startsWith(start));
  const inner = { ...position, depth: position.depth + 1 };
  if (isGzip || isZip) checkCompressionRatio(source, position.depth);
  if (isGzip) return yield* readSourceParts(createGunzipSource(source), hints, inner);

  const archive = isZip ? await openArchive(source) : undefined;
  const pieces = decodeText(source.bytes(), source.name);
  try {
    const members = new Map(archive?.members.map((member) => [member.entry, member]));
    const extension = extname(source.entry).slice(1).toLowerCase();
    let input: ReaderInput = { source, extension, signature, head: '', pieces, members, hints };
    let format = binaryFormats.find(({ recognise }) => recognise(input));
    if (!format && archive) return yield* readAllSourceParts(archive.members, hints, inner);
    if (!format) {
      input = { ...input, ...(await readTextHeader(pieces)) };
      if (!/\S/.test(input.head) && !source.neighbours && input.head.length < 1024)
        throw new UserError(`${source.name} is empty.`);
      format = textFormats.find(({ recognise }) => recognise(input))!;
    }
    for await (const part of (await format.load()).read(input)) {
      const progress = (): number => position.from + position.width * (part.progress ?? source.progress)();
      yield { ...part, format: format.title, progress };
    }
  } finally {
    await pieces.return(undefined);
    archive?.close();
  }
}

/** Walks directories and archives, and passes each file to its reader. Consume a part before requesting the next. */
export async function* readParts(path: string, hints: ReaderHints): SourceParts {
  yield* readAllSourceParts(await listSources(path), hints, { from: 0, width: 1, depth: 0 });
}
