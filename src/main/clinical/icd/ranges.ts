import { normaliseCode, type Terminology } from './terminology.ts';

/** The codes `from` to `to` inclusive, and their descendants. Neither bound contains a dot. */
export interface CodeRange {
  from: string;
  to: string;
}

const CODE = /^[A-Z](?:\d[0-9A-Z]|[A-Z]\d)[0-9A-Z]{0,5}$/;

const removeDot = (code: string): string => code.replace('.', '');

/** Parses `A15-A19`, `a15 – 19`, `E11`, `E11.2-` or `J45.*`. Returns null for other input. */
export function parseRange(text: string): CodeRange | null {
  // A lower-case x is a wildcard. An upper-case X is part of a code, such as J09.X.
  const ends = normaliseCode(text.replace(/\.x$/, ''))
    .replace(/[*†+!]|\.-?$/g, '')
    .split(/\s*(?:[-‐‑–—]+|\bTO\b)\s*/)
    .filter(Boolean)
    .map(removeDot);
  const [from, last = from] = ends;
  if (ends.length === 0 || ends.length > 2) return null;
  const to = /^\d/.test(last) ? from[0] + last : last;
  return CODE.test(from) && CODE.test(to) && from.slice(0, to.length) <= to ? { from, to } : null;
}

/** Returns the codes and ranges in the parentheses of `note`: `viral hepatitis (chronic) (B15-B19)`. */
export function extractRanges(note: string): CodeRange[] {
  const parts = [...note.matchAll(/\(([^()]*)\)/g)].map(([, inside]) => inside);
  // "E08-E13 with .36" refers to a subset of the range, so it is skipped.
  return parts
    .filter((part) => !/[a-z]{2}/.test(part))
    .flatMap((part) => part.split(',').flatMap((item) => parseRange(item) ?? []));
}

const isWithinBounds = ({ from, to }: CodeRange, code: string): boolean =>
  code >= from && code.slice(0, to.length) <= to;
const isLettered = (code: string): boolean => code[2] > '9';

const neighbourCache = new WeakMap<Terminology, Map<string, string[]>>();

/**
 * Maps each lettered category, such as C7A, to the adjacent numeric categories, because tabular order is not
 * alphabetical.
 */
function getCategoryNeighbours(terminology: Terminology): Map<string, string[]> {
  let byCategory = neighbourCache.get(terminology);
  if (!byCategory) {
    const categories = terminology.entries.map(({ code }) => code).filter((code) => code.length === 3);
    const findNeighbours = (index: number): string[] =>
      [
        categories.slice(0, index).findLast((code) => !isLettered(code)),
        categories.slice(index).find((code) => !isLettered(code)),
      ].map((code) => code ?? categories[index]);
    byCategory = new Map(
      categories.flatMap((code, index) => (isLettered(code) ? [[code, findNeighbours(index)] as const] : [])),
    );
    neighbourCache.set(terminology, byCategory);
  }
  return byCategory;
}

export function isInRange(range: CodeRange, code: string, terminology: Terminology): boolean {
  const neighbourCodes =
    isLettered(code) &&
    !isLettered(range.from) &&
    !isLettered(range.to) &&
    getCategoryNeighbours(terminology).get(code.slice(0, 3));
  return (neighbourCodes || [removeDot(code)]).every((item) => isWithinBounds(range, item));
}

/** Normalises one code (`a150`, `A15,0`, `A17.0†`, `J44.-`). Returns null if `rawInput` is not a single code. */
export function parseCode(rawInput: string): string | null {
  // Parse with spaces first: without them, `A15 to A19` would be a valid long code.
  const range = parseRange(rawInput) ?? parseRange(rawInput.replace(/\s/g, '').replace(',', '.'));
  return range && range.from === range.to ? normaliseCode(range.from) : null;
}
