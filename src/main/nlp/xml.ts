// XML as a tree. No DTD is read, so no entity is expanded or fetched.
import { SaxesParser } from 'saxes';
import { getErrorMessage, UserError } from '../../shared/errors.ts';

/** Names of elements and attributes have no namespace prefix. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  /** Text and child elements, in document order. */
  children: (XmlElement | string)[];
  line: number;
}

export interface XmlFile {
  name: string;
  xml: string;
}

const removePrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

/**
 * A parser that passes `onElement` each outermost element that `isSelected` accepts, with its descendants.
 * `isSelected` is called for every start tag. `depth` is 1 for the root, and `isNested` is true inside a selected element.
 */
export function createTreeParser(
  isSelected: (tag: { name: string; depth: number; isNested: boolean }) => boolean,
  onElement: (element: XmlElement) => void,
): SaxesParser {
  const parser = new SaxesParser();
  const stack: XmlElement[] = [];
  let depth = 0;
  parser.on('opentag', (tag) => {
    const name = removePrefix(tag.name);
    const isNested = stack.length > 0;
    if (!isSelected({ name, depth: ++depth, isNested }) && !isNested) return;
    const attributes: XmlElement['attributes'] = Object.create(null);
    for (const key in tag.attributes) attributes[removePrefix(key)] = tag.attributes[key];
    const element = { name, attributes, children: [], line: parser.line };
    stack.at(-1)?.children.push(element);
    stack.push(element);
  });
  parser.on('closetag', () => {
    depth--;
    const element = stack.pop();
    if (element && !stack.length) onElement(element);
  });
  for (const event of ['text', 'cdata'] as const) parser.on(event, (text: string) => stack.at(-1)?.children.push(text));
  return parser;
}

/** Parses a whole document, and returns its root element. */
export function parseXml({ name, xml }: XmlFile): XmlElement {
  const roots: XmlElement[] = [];
  try {
    createTreeParser(
      () => true,
      (root) => roots.push(root),
    )
      .write(xml)
      .close();
  } catch (error) {
    throw new UserError(`${name} is not well-formed XML (${getErrorMessage(error)}). Download it again.`);
  }
  return roots[0];
}

/** The child elements with any of `names`, in document order. */
export function findChildren(element: XmlElement, ...names: string[]): XmlElement[] {
  return element.children.filter(
    (child): child is XmlElement => typeof child !== 'string' && names.includes(child.name),
  );
}

/** The elements at the end of a `path` of child names, such as `Journal/Title`. */
export function selectPath(element: XmlElement, path: string): XmlElement[] {
  return path.split('/').reduce((parents, name) => parents.flatMap((parent) => findChildren(parent, name)), [element]);
}

/** The text of `node` and its descendants, unchanged. */
export function getTextContent(node: XmlElement | string): string {
  return typeof node === 'string' ? node : node.children.map(getTextContent).join('');
}

/** The text directly inside `element`, with a space for each child element and white space collapsed. */
export function getOwnText(element: XmlElement | undefined): string {
  const parts = element?.children.map((child) => (typeof child === 'string' ? child : ' ')) ?? [];
  return parts.join('').replace(/\s+/g, ' ').trim();
}

/** The own text of the first child element with any of `names`, or an empty string. */
export function getChildText(element: XmlElement, ...names: string[]): string {
  return getOwnText(findChildren(element, ...names)[0]);
}
