import type { Span } from '../../../shared/suggestion.ts';
import { fromEpochDay, YEAR_DAYS } from './calendar.ts';
import { NUMBER, parseNumber, compilePattern } from './numbers.ts';
import { type PaduaText, RELATIVE } from './padua-text.ts';

/** A numeric value and its span in the note. */
export interface Measurement extends Span {
  value: number;
}

const MAX_AGE_YEARS = 120;
const SEX = '(?:m|f|male|female|man|woman|lady|gentleman)';
const DECADES = ['twenties', 'thirties', 'forties', 'fifties', 'sixties', 'seventies', 'eighties', 'nineties'];
const YEARS = String.raw`(?:years?|yrs?|y)`;
const NO_UNIT = String.raw`(?![.,/]?\d|[- ]?(?:%|kg|lbs?|cm|mg|ml|bpm|mm|days?|weeks?|months?|hours?|years? ago|pack|stone|feet|ft|per))`;

/** Capture group 1 is the number, and group 2 is the unit if it is not years. */
const AGE_PATTERNS = [
  compilePattern`\b(${NUMBER}) ?[-‐‑–]? ?(?:${YEARS}|(months?|weeks?|days?))\.? ?[-‐‑–]? ?(?:old|of age)\b`,
  compilePattern`\b(\d{1,3}) ?-? ?(?:y[/.]?o\.?[mf]?|y/?[mf]|${YEARS}[- /,]{1,2}${SEX})(?![a-z])`,
  compilePattern`(?<!\b(?:at|by|since|from|until|bone|gestational|over|under|the) )\baged?(?: \(years\))?(?: is| of)? ?[:=-]? ?(${NUMBER})(?: (months?|weeks?|days?))?\b(?! ?(?:or (?:over|older|more)|and over|\+))`,
  compilePattern`(?<=(?:^|\n|[.:,] |\b(?:an?|this|is|pt|patient) ))(?<!\b(?:t|temp|temperature|tmax|fever|foley|catheter)\W{1,3}(?:is )?)(\d\d|10\d) ?/?${SEX}\b(?! (?:foley|catheter|sheath|drain|tube|chest))`,
  compilePattern`(?:\b(?:\w*man|lady|widow|widower|smoker|patient|retired(?: \w+){1,2}) of|(?<=^|\. )(?:now|at(?= \d+, s?he (?:is|still|remains|has)\b))) (\d\d|10\d)\b${NO_UNIT}`,
  compilePattern`(?<=^\s*[a-z]+(?: [a-z]+){0,2}, )(\d\d)(?=, )`,
  compilePattern`\b${SEX}(?:, ?| ?/ ?| \()(\d\d|10\d)\b${NO_UNIT}`,
  compilePattern`\b(?:(?:mr|mrs|ms|miss|mx)\.? [\w'’-]+\.?(?: [\w'’-]+)?(?:,| \(| is| who is| (?:has )?turned)|(?:he|she|patient|pt|who) (?:is|(?:has )?(?:just )?turned)(?: now)?) ?(${NUMBER})\b${NO_UNIT}`,
];
const DECADE = compilePattern`\b(?:man|woman|male|female|lady|gentleman|patient|is) in (?:his|her|their) (?:(?:early|mid|late)[- ])?(\d0['’]?s|\w+ties)\b|\b(septua|octo|nona)genarian\b`;

function parseAgeInYears([, number, unit]: RegExpExecArray): number {
  const perYear = { m: 12, w: YEAR_DAYS / 7, d: YEAR_DAYS }[unit?.[0].toLowerCase() ?? ''] ?? 1;
  return parseNumber(number) / perYear;
}

function parseDecade([, decade, prefix]: RegExpExecArray): number {
  if (prefix) return 70 + 10 * ['septua', 'octo', 'nona'].indexOf(prefix.toLowerCase());
  return parseInt(decade) || (DECADES.includes(decade) ? 20 + 10 * DECADES.indexOf(decade) : NaN);
}

function isPatientAge(note: PaduaText, span: Span): boolean {
  const words = note.getWordRange(span);
  const clause = note.getClause(words);
  const before = note.joinWords({
    first: Math.max(note.getSentence(words).first, words.first - 4),
    last: words.first - 1,
  });
  const after = note.joinWords({ first: words.last + 1, last: Math.min(clause.last, words.last + 1) });
  // "A 45-year-old mother of two" is the patient.
  const isRelative = RELATIVE.test(before) || (RELATIVE.test(after) && /\b(his|her|their|whose|patient)$/.test(before));
  return (
    !isRelative &&
    !/\b(when|died|at)( \w+){0,2}$/.test(before.replace(/.*\b(an?|this)$/, '')) &&
    !note.getStatus(words).reason?.startsWith('someone')
  );
}

/** Completed years from `birth` to `today`, both in days since 1970. It is -1 if `birth` is the later. */
export function computeAgeInYears(birth: number, today: number): number {
  return birth > today ? -1 : fromEpochDay(birth).until(fromEpochDay(today), { largestUnit: 'year' }).years;
}

function computeAgesFromBirthDate({ dates, today }: PaduaText): Measurement[] {
  if (today === null) return [];
  return dates.flatMap(({ start, end, birth, interpretations }) =>
    birth && interpretations.length
      ? [{ start, end, value: Math.min(...interpretations.map(([, last]) => computeAgeInYears(last, today))) }]
      : [],
  );
}

/**
 * Returns the patient's age in years: the first stated age, else the age from the birth date and note date, else a
 * decade's lower bound.
 */
export function readAge(note: PaduaText): Measurement | undefined {
  const findAges = (regex: RegExp, parseValue: (match: RegExpExecArray) => number): Measurement[] =>
    [...note.tokens.text.matchAll(regex)].map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      value: parseValue(match),
    }));
  const stated = AGE_PATTERNS.flatMap((regex) => findAges(regex, parseAgeInYears)).sort((a, b) => a.start - b.start);
  return [...stated, ...computeAgesFromBirthDate(note), ...findAges(DECADE, parseDecade)].find(
    (age) => age.value >= 0 && age.value <= MAX_AGE_YEARS && isPatientAge(note, age),
  );
}
