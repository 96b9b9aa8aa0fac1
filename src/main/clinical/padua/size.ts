// Height in centimetres, weight in kilograms, and the body mass index.
import type { Measurement } from './age.ts';
import { DECIMAL, parseNumber, compilePattern } from './numbers.ts';
import type { PaduaText } from './padua-text.ts';

const CM_PER_INCH = 2.54;
const KG_PER_POUND = 0.45359237;
const START = String.raw`(?<![\d.,/])`;
const LINK = String.raw`(?:[\s:=,~(]|\b(?:of|is|was|at|about|approximately|only|now|today|currently|on|admission|measured|recorded|as|bmi)\b|[-–)]){0,12}`;

type UnitPattern = [pattern: RegExp, value: (...groups: number[]) => number];

const HEIGHTS: UnitPattern[] = [
  [
    compilePattern`${START}([3-7]) ?(?:['’′]|-?(?:ft|feet|foot)\b\.?)(?:[ ,-]{0,2}(?:and )?(1[01]|\d)(\.\d)?(?!\d) ?(?:["”″]|['’]{2}|in(?:ch(?:es)?)?\b)?)?`,
    (feet, inches, fraction) => (12 * feet + inches + fraction) * CM_PER_INCH,
  ],
  [compilePattern`${START}(${DECIMAL})[- ]?(?:cms?|centimet(?:er|re)s?)\b`, (cm) => cm],
  [compilePattern`${START}([012](?:\.|, ?)\d{1,3})[- ]?(?:m|met(?:er|re)s?)\b`, (metres) => 100 * metres],
  [compilePattern`${START}([12]) ?m ?(\d\d)\b`, (metres, cm) => 100 * metres + cm],
  [compilePattern`${START}(${DECIMAL})[- ]?(?:inch(?:es)?\b|in\b|["”″])`, (inches) => inches * CM_PER_INCH],
];
const WEIGHTS: UnitPattern[] = [
  [
    compilePattern`${START}(\d\d?) ?(?:st|stones?)\b(?: (\d\d?)(?: ?(?:lbs?|pounds))?\b)?`,
    (stone, pounds) => (14 * stone + pounds) * KG_PER_POUND,
  ],
  [
    compilePattern`${START}(\d{1,3}(?:[.,]\d{1,3})?)[- ]?(?:kgs?|kilo(?:gram)?s?)\b(?! ?[/·.]? ?m(?:2|²|\b))`,
    (kg) => kg,
  ],
  [compilePattern`${START}(${DECIMAL})[- ]?(?:lbs?|pounds?)\b`, (pounds) => pounds * KG_PER_POUND],
  [compilePattern`(?<=\bweigh\w{0,3}${LINK})(\d{3,4}) ?(?:g|grams)\b`, (grams) => grams / 1000],
];
const UNITLESS_HEIGHT = compilePattern`(?<=\b(?:height|ht)\b${LINK})${DECIMAL}(?![.,]?\d| ?[a-z'’′"”%]{1,2}\b|['’′"”])`;
const UNITLESS_WEIGHT = compilePattern`(?<=\b(?:weight|wt)\b${LINK})${DECIMAL}(?![.,]?\d| ?(?:%|days?|weeks?|months?|years?))`;
const BMI = compilePattern`\b(?:bmi|body[- ]mass index)(?: ?\(kg/m[2²]\))?${LINK}(?:(?:calculated|estimated|dropped|fell|fallen|rose|risen|has|down|up|to|be|around) )*(?:from ${DECIMAL} to )?(?:([<>≥≤]=?|over|above|under|below|less than|greater than) ?)?(${DECIMAL})(?![\d]|th)|${START}()(${DECIMAL}) ?kg ?/ ?m(?:2|²|\^2)`;
const CURRENT_BMI =
  /^[^.\n]{0,50}?\b(?:now|currently|today)(?: is| at| down to)? (\d\d(?:\.\d)?)(?![\d/%]| ?(?:kg(?!\/)|lb|y))/i;

const HEIGHT_WORD = /\b(height|ht|tall|stature|stands|length)\b/;
const WEIGHT_WORD = /\b(weight|wt|weighs|weighed|weighing|bw)\b/;
const NOT_CURRENT =
  /\b(ideal|target|goal|birth|adjusted|predicted|previous|previously|usual|peak|maximum|highest|used to|aim)\b/;
const CHANGE =
  /\b(los[ste]\w*|gain\w*|down|up|dropped|put on|decrease\w*|increase\w*|reduc\w+|by|lift\w*|from)( (of|about|approximately|around|over|nearly|almost|some|weight|more|than|in|was))*$/;
const CURRENT = /\b(now|current|currently|today|presentation)\b/;

function findMeasurements(text: string, unitPatterns: UnitPattern[]): Measurement[] {
  const measurements = unitPatterns.flatMap(([regex, convertValue]) =>
    [...text.matchAll(regex)].map(({ 0: matchText, index, ...groups }) => ({
      start: index,
      end: index + matchText.trimEnd().length,
      value: convertValue(...[groups[1], groups[2], groups[3]].map((group) => (group ? parseNumber(group) : 0))),
    })),
  );
  // Drop overlapping matches, such as the "4 lb" in "15 st 4 lb".
  return measurements
    .sort((a, b) => a.start - b.start)
    .filter(({ start }, index) => !index || start >= measurements[index - 1].end);
}

/** Converts a unitless height to centimetres. Its magnitude selects metres, inches or centimetres. */
export function parseUnitlessHeight(value: number): number {
  return value < 3 ? 100 * value : value < 90 ? value * CM_PER_INCH : value;
}

/** Converts a unitless weight to kilograms. It is in pounds if `height` is in feet or inches. */
export function parseUnitlessWeight(value: number, height: string): number {
  return /['’′"”″]|f(ee|oo)?t|in|^[4-8]\d(\.\d+)?$/i.test(height) ? value * KG_PER_POUND : value;
}

export const findHeights = (text: string): Measurement[] => findMeasurements(text, HEIGHTS);
export const findWeights = (text: string): Measurement[] => findMeasurements(text, WEIGHTS);

function addUnitless(
  measurements: Measurement[],
  text: string,
  regex: RegExp,
  convertValue: (number: number) => number,
): Measurement[] {
  const starts = new Set(measurements.map(({ start }) => start));
  const unitless = [...text.matchAll(regex)].filter(({ index }) => !starts.has(index));
  return [
    ...measurements,
    ...unitless.map(({ 0: number, index }) => ({
      start: index,
      end: index + number.length,
      value: convertValue(parseNumber(number)),
    })),
  ];
}

/** Returns up to `maxWords` words before `measurement` in its sentence, and up to two after it in its clause. */
function getContext(note: PaduaText, measurement: Measurement, maxWords = 6): { before: string; after: string } {
  const words = note.getWordRange(measurement);
  const { first } = note.getSentence(words);
  return {
    before: note.joinWords({ first: Math.max(first, words.first - maxWords), last: words.first - 1 }),
    after: note.joinWords({ first: words.last + 1, last: Math.min(note.getClause(words).last, words.last + 2) }),
  };
}

/** Returns the patient's measurement that is described as current, or else the patient's first one. */
function selectCurrent(note: PaduaText, measurements: Measurement[]): Measurement | undefined {
  const patientValues = measurements.filter(
    (item) =>
      note.getStatus(note.getWordRange(item)).status !== 'other-person' &&
      !NOT_CURRENT.test(getContext(note, item, 4).before),
  );
  return (
    patientValues.find((item) => CURRENT.test(Object.values(getContext(note, item, 4)).join(' '))) ?? patientValues[0]
  );
}

function readBmi(note: PaduaText): Measurement | undefined {
  const { text } = note.tokens;
  const measurements = [...text.matchAll(BMI)].flatMap(
    ({ 0: matchText, 1: bound = '', 2: stated, 4: unitless, index: start }) => {
      const end = start + matchText.length;
      const later = CURRENT_BMI.exec(text.slice(end, end + 90));
      if (later) return [{ start, end: end + later[0].length, value: Number(later[1]) }];
      const value = parseNumber(stated ?? unitless);
      const below = /<(?!=)|under|below|less/i.test(bound);
      // Skip bounds such as "over 25" and "under 40", which do not determine whether the BMI is at least 30.
      if (bound && (below || /[<≤]/.test(bound) ? value > 30 : value < 30)) return [];
      return [{ start, end, value: below ? value - 0.1 : value }];
    },
  );
  return selectCurrent(
    note,
    measurements.filter(({ value }) => value >= 8 && value <= 150),
  );
}

export function readSize(note: PaduaText): Partial<Record<'height' | 'weight' | 'index', Measurement>> {
  const { text } = note.tokens;
  const hasNearbyWord = (measurement: Measurement, word: RegExp): boolean =>
    word.test(Object.values(getContext(note, measurement)).join(' '));
  const weightsWithUnit = findWeights(text);
  const weightBuckets = new Set(weightsWithUnit.map(({ start }) => Math.round(start / 40)));
  const heights = addUnitless(findHeights(text), text, UNITLESS_HEIGHT, parseUnitlessHeight).filter((item) => {
    const besideWeight = [-1, 0, 1].some((step) => weightBuckets.has(Math.round(item.start / 40) + step));
    const listed = note.joinWords(note.getSentence(note.getWordRange(item))).includes('respectively');
    const isOtherLength =
      !listed && /\b(waist|circumference|girth|hip|fundal|walk\w*)\b/.test(getContext(note, item, 3).before);
    return (
      !isOtherLength &&
      item.value <= 250 &&
      (hasNearbyWord(item, HEIGHT_WORD) ? item.value >= 30 : besideWeight && item.value >= 120)
    );
  });
  const height = selectCurrent(note, heights);

  const heightText = height ? text.slice(height.start, height.end) : '';
  const weights = addUnitless(weightsWithUnit, text, UNITLESS_WEIGHT, (value) =>
    parseUnitlessWeight(value, heightText),
  ).filter((item) => {
    const { before, after } = getContext(note, item);
    return (
      item.value <= 650 &&
      !CHANGE.test(before) &&
      !/^(of )?((unintentional|unintended|body) )?(weight( loss| gain|$)|loss|gain|over|in \d)/.test(after)
    );
  });
  const labelledWeights = weights.filter(
    (item) => hasNearbyWord(item, WEIGHT_WORD) || /\bold$/.test(getContext(note, item).before),
  );
  const weight =
    selectCurrent(note, labelledWeights) ??
    selectCurrent(
      note,
      weights.filter(({ value }) => value >= 30),
    );
  return { height, weight, index: readBmi(note) };
}
