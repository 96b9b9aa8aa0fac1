import { findChildren, getChildText, getOwnText, type XmlElement } from '../../../nlp/xml.ts';
import type { IndexTerm } from '../terminology.ts';

/** Maps a column heading of the neoplasm or drug table to the words that prefix the row's site or substance. */
const COLUMN_WORDS: [heading: RegExp, words: string][] = [
  [/primary/i, 'malignant neoplasm'],
  [/secondary/i, 'secondary malignant neoplasm'],
  [/in situ/i, 'carcinoma in situ'],
  [/benign/i, 'benign neoplasm'],
  [/uncertain/i, 'neoplasm of uncertain behavior'],
  [/unspecified/i, 'neoplasm'],
  [/accidental/i, 'poisoning'],
  [/self-harm/i, 'intentional poisoning'],
  [/assault/i, 'assault by poisoning'],
  [/undetermined/i, 'poisoning of undetermined intent'],
  [/adverse/i, 'adverse effect'],
  [/underdosing/i, 'underdosing'],
];

const MAX_PATH_VARIANTS = 6;

/** Splits forms of one word ("Diabetes, diabetic"), but not a single name ("glomerulosclerosis, intercapillary"). */
function splitTitleVariants(title: string): string[] {
  const parts = title.split(/,\s*/);
  const stem = parts[0].slice(0, 3).toLowerCase();
  return parts.every((part) => part.toLowerCase().startsWith(stem)) ? parts : [title];
}

/**
 * Calls `visit` for each entry with every variant of its full path, because a subterm is incomplete without its
 * parents.
 */
function visitEntries(
  element: XmlElement,
  parentPaths: string[],
  visit: (entry: XmlElement, paths: string[]) => void,
): void {
  for (const entry of findChildren(element, 'letter', 'mainTerm', 'term')) {
    if (entry.name === 'letter') {
      visitEntries(entry, parentPaths, visit);
      continue;
    }
    const variants = splitTitleVariants(getChildText(entry, 'title'));
    const paths = parentPaths.flatMap((path) => variants.map((words) => (path ? `${path}, ${words}` : words)));
    visit(entry, paths);
    visitEntries(entry, paths.slice(0, MAX_PATH_VARIANTS), visit);
  }
}

function extractCode(text: string): string | undefined {
  return /^[A-Z][0-9A-Z]{2}(\.\w+)?/.exec(text)?.[0];
}

function readIndex(root: XmlElement): IndexTerm[] {
  const terms: IndexTerm[] = [];
  const references: { text: string; see: string }[] = [];
  visitEntries(root, [''], (entry, paths) => {
    const code = extractCode(getChildText(entry, 'code', 'subcat', 'seecat'));
    const see = getChildText(entry, 'see');
    for (const text of paths) {
      if (code) terms.push({ text, code });
      else if (see) references.push({ text, see });
    }
  });
  const codes = new Map(terms.map(({ text, code }) => [text.toLowerCase(), code]));
  for (const { text, see } of references) {
    const code = codes.get(see.toLowerCase());
    if (code) terms.push({ text, code });
  }
  return terms;
}

function readTable(root: XmlElement, heading: XmlElement): IndexTerm[] {
  const columns = new Map(
    heading.children
      .filter((child) => typeof child !== 'string')
      .map((column) => [
        column.attributes.col,
        COLUMN_WORDS.find(([pattern]) => pattern.test(getOwnText(column)))?.[1],
      ]),
  );
  const terms: IndexTerm[] = [];
  visitEntries(root, [''], (entry, paths) => {
    const rows = new Set(paths.map((path) => path.replace(/^neoplas\w+(, )?/i, '')));
    for (const cell of findChildren(entry, 'cell')) {
      const code = extractCode(getOwnText(cell));
      const words = columns.get(cell.attributes.col);
      if (code && words) for (const row of rows) terms.push({ text: row ? `${words}, ${row}` : words, code });
    }
  });
  return terms;
}

/** The terms of the Alphabetic Index, the external cause index, the neoplasm table or the drug table. */
export function readAlphabetic(root: XmlElement): IndexTerm[] {
  const [heading] = findChildren(root, 'indexHeading');
  return heading ? readTable(root, heading) : readIndex(root);
}
