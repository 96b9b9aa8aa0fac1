import { getTextContent, type XmlElement } from '../../nlp/xml.ts';
import { readPart } from './office.ts';
import { createDocumentPart } from './plain-text.ts';
import type { ReaderInput, RecordPart } from './reader.ts';

const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

/** Tab stops, text that tracked changes removed, and the second copy of each text box. */
const HIDDEN_ELEMENTS = new Set(['pPr', 'del', 'moveFrom', 'Fallback']);

function extractText(node: XmlElement | string): string {
  if (typeof node === 'string' || HIDDEN_ELEMENTS.has(node.name)) return '';
  if (node.name === 't') return getTextContent(node);
  const inner = CHARACTERS.get(node.name) ?? node.children.map(extractText).join('');
  if (node.name === 'tc') return inner.replace(/\n?$/, '\t');
  if (node.name === 'tr') return inner.replace(/\t?$/, '\n');
  return node.name === 'p' ? `${inner}\n` : inner;
}

export function read(input: ReaderInput): RecordPart[] {
  const text = async (): Promise<string> =>
    (await readPart(input, 'word/document.xml', 'body', extractText)).join('').trimEnd();
  return [createDocumentPart(input.source, text)];
}
