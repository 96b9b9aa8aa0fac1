import { UserError } from '../../shared/errors.ts';
import { createTreeParser, type XmlElement } from '../nlp/xml.ts';
import { checkRecordLength, limits, createNestingError } from './limits.ts';
import type { TextChunks } from './text.ts';

/** Streams the outermost elements with any of `names`, within the limits on nesting and record length. */
export async function* streamElements(
  chunks: TextChunks,
  fileName: string,
  names: string[],
): AsyncGenerator<XmlElement[]> {
  const getLocation = (): string => `${fileName}, line ${parser.line}`;
  let elements: XmlElement[] = [];
  let recordStart = 0;
  const parser = createTreeParser(
    ({ name, depth, isNested }) => {
      if (depth > limits.nesting) throw createNestingError(getLocation());
      if (!isNested) recordStart = parser.position;
      return names.includes(name);
    },
    (element) => elements.push(element),
  );
  parser.on('error', ({ message }) => {
    const cause = message.includes('entity')
      ? 'it uses an XML entity, and Assay never expands those. Replace it with its text.'
      : 'the XML is malformed or truncated here. Save or download the file again.';
    throw new UserError(`${getLocation()}: ${cause}`);
  });

  let length = 0;
  for await (const chunk of chunks) {
    parser.write(length ? chunk : chunk.trimStart());
    checkRecordLength((length += chunk.length) - recordStart, getLocation());
    yield elements;
    elements = [];
  }
  parser.close();
}
