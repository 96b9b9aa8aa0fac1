import numberWords from 'number-to-words';

const MAX_SPELLED_NUMBER = 120;
const numberByWords = new Map(
  Array.from({ length: MAX_SPELLED_NUMBER }, (_, index) => [
    numberWords.toWords(index + 1).replace('-', ' '),
    index + 1,
  ]),
);
const APPROXIMATE_AMOUNTS: Record<string, number> = { a: 1, an: 1, couple: 2, few: 3, several: 4, some: 4, many: 10 };

const UNITS = 'one|two|three|four|five|six|seven|eight|nine';
const TEENS = 'ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen';

/** Regular expression sources. The decimal separator may be a comma. */
export const DECIMAL = String.raw`\d{1,4}(?:[.,]\d{1,2}(?!\d))?`;
export const NUMBER = `(?:${DECIMAL}|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ](?:${UNITS}))?|${TEENS}|${UNITS})`;
export const AMOUNT = `(?:${NUMBER}|couple(?: of)?|few|several|some|many|an?)`;

/** Parses `text` that matched `DECIMAL`, `NUMBER` or `AMOUNT`. */
export function parseNumber(text: string): number {
  const words = text.toLowerCase().replace('-', ' ').replace(' of', '');
  return numberByWords.get(words) ?? APPROXIMATE_AMOUNTS[words] ?? Number(text.replace(/,\s*/, '.'));
}

/**
 * A template tag for a global, case-insensitive regular expression in which a space matches up to 8 white space
 * characters.
 */
export function compilePattern(source: TemplateStringsArray, ...parts: string[]): RegExp {
  const spaced = String.raw(source, ...parts).replace(/\[[^\]]*\]| \?| /g, (match) =>
    match === ' ' ? '\\s{1,8}' : match === ' ?' ? '\\s{0,8}' : match,
  );
  return new RegExp(spaced, 'gi');
}
