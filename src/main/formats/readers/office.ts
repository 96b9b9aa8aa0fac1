import type { XmlElement } from '../../nlp/xml.ts';
import { checkWholeFileSize } from '../limits.ts';
import { decodeText } from '../text.ts';
import { streamElements } from '../xml.ts';
import type { ReaderInput } from './reader.ts';

/** Streams `elementNames` from the XML file `entry` of a Word or Excel archive. A missing entry yields nothing. */
export async function* streamPart(
  { source, members }: ReaderInput,
  entry: string,
  ...elementNames: string[]
): AsyncGenerator<XmlElement[]> {
  const member = members.get(entry);
  if (member) yield* streamElements(decodeText(member.bytes(), source.name), source.name, elementNames);
}

/** Reads all of `entry`, and returns the result of `convert` for each element called `name`. */
export async function readPart<Item>(
  input: ReaderInput,
  entry: string,
  name: string,
  convert: (element: XmlElement) => Item,
): Promise<Item[]> {
  checkWholeFileSize(input.source.name, input.members.get(entry)?.size ?? 0);
  const items: Item[] = [];
  for await (const elements of streamPart(input, entry, name))
    for (const element of elements) items.push(convert(element));
  return items;
}
