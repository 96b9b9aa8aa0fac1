// Extracts the dates in a note, as days since 1970.
import type { DateOrder } from '../../../shared/importing.ts';
import type { Span } from '../../../shared/suggestion.ts';
import { inferDateOrder, readDate } from '../../nlp/dates.ts';
import { compilePattern } from './numbers.ts';

const EPOCH = new Temporal.PlainDate(1970, 1, 1);
export const YEAR_DAYS = 365.25;

const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = String.raw`[0-3]?\d(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;

const FULL_DATE = compilePattern`(?<![\w/.])(?:${YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:${YEAR}|\d\d)|${DAY}(?: of)?[- /]?${MONTH}(?:[.,]{0,2}[- /]?${YEAR}|[-/]\d\d)|${MONTH}\.? ${DAY},? ${YEAR})(?![\d/])`;
const MONTH_OF_YEAR = compilePattern`\b(?:(${MONTH})[.,]?(?: of)? ?|([01]?\d)/)(${YEAR})\b`;
const DAY_OF_MONTH = compilePattern`\b(?:${DAY}(?: of)? ${MONTH}|${MONTH}\.? ${DAY})\b|(?<=\b(?:on|since) )\d\d?/\d\d?(?![\d/])|(?<=[a-z] )[01]?\d/(?:0\d|1[13-9]|2\d|3[01])(?=[.,;)]\D|\.?$|\n)`;
const MONTH_ALONE = compilePattern`(?<=\b(?:in|since|last|this|early|late|until) )${MONTH}\b`;
const YEAR_ALONE = compilePattern`(?<![\d./:]|\bat )\b(19[2-9]\d|20[0-4]\d)s?\b(?![./:]\d| ?(?:mg|mcg|g|ml|cc|units?|iu|kcal|ng|pg|u|h|hrs?|hours)\b)`;

const NOTE_DATE_LABEL =
  /(?:(?:^|[\n.|;,])\s*(?:date|dated|dos|today is)|\b(?:(?:note|visit|service|today's|assessment|review|clinic) date|date of (?:note|service|visit|assessment|review|consultation)))\W{0,4}$/i;
const STAY_DATE_LABEL =
  /\b(?:(?:admission|admit|discharge) date|date of (?:admission|discharge)|doa|admitted(?=:)|discharged(?=:))\W{0,4}$/i;
const BIRTH_DATE_LABEL = /\b(?:dob|d\.o\.b|date of birth|birth ?date|born(?: on| in)?)\W{0,4}$/i;

/** The first and last epoch days that a date can denote. */
type DayRange = [first: number, last: number];

export interface WrittenDate extends Span {
  /** Two if the order of day and month is ambiguous, and none if the year is unknown. */
  interpretations: DayRange[];
  /** Whether it has a year but no day, which is typical of old events. */
  coarse: boolean;
  birth: boolean;
}

export function toEpochDay(date: Temporal.PlainDateLike): number {
  return EPOCH.until(date).days;
}

export function fromEpochDay(days: number): Temporal.PlainDate {
  return EPOCH.add({ days });
}

function parseDayRanges(dateText: string, order?: DateOrder): DayRange[] {
  const interpretations = readDate(dateText);
  const possible = order && interpretations?.[order] ? [interpretations[order]] : Object.values(interpretations ?? {});
  return [...new Set(possible)]
    .filter((iso) => iso !== null)
    .map(toEpochDay)
    .map((day) => [day, day]);
}

function parseMonthRanges(month: string, year: number): DayRange[] {
  return parseDayRanges(`1 ${month} ${year}`, 'day-first').map(([first]) => {
    const { day, daysInMonth } = fromEpochDay(first);
    return [first, first + daysInMonth - day];
  });
}

/**
 * Returns the dates in `text`, and the note date: `imported`, or else a date stated in the text. The system clock is
 * never the note date.
 */
export function readCalendar(text: string, imported: string | null): { today: number | null; dates: WrittenDate[] } {
  const dates: WrittenDate[] = [];
  const isMatched = new Uint8Array(text.length);
  const getPrecedingText = (start: number): string => text.slice(Math.max(0, start - 30), start);
  function collectDates(
    regex: RegExp,
    coarse: boolean,
    parseMatch: (match: RegExpExecArray) => DayRange[] | undefined,
  ): void {
    for (const match of text.matchAll(regex)) {
      const [start, end] = [match.index, match.index + match[0].length];
      const interpretations = isMatched.subarray(start, end).includes(1) ? undefined : parseMatch(match);
      if (!interpretations) continue;
      isMatched.fill(1, start, end);
      dates.push({ start, end, interpretations, coarse, birth: BIRTH_DATE_LABEL.test(getPrecedingText(start)) });
    }
  }

  const fullDates = [...text.matchAll(FULL_DATE)].map(([dateText]) => dateText);
  // A date that equals `imported` in only one order also determines the order.
  const orders = fullDates.map((dateText) => {
    const interpretations = readDate(dateText);
    const same = Object.entries(interpretations ?? {}).filter(([, iso]) => iso !== null && iso === imported);
    return inferDateOrder(interpretations) ?? (same.length === 1 ? (same[0][0] as DateOrder) : undefined);
  });
  const order = orders.find(Boolean);
  collectDates(FULL_DATE, false, ([dateText]) =>
    Object.values(readDate(dateText) ?? {}).some(Boolean) ? parseDayRanges(dateText, order) : undefined,
  );

  const stated = [NOTE_DATE_LABEL, STAY_DATE_LABEL].flatMap((label) =>
    dates.filter(({ start }) => label.test(getPrecedingText(start))),
  );
  const opening = dates.filter(
    ({ start, end }) => start < 3 && /^\s*[\n:–-]|^ \d\d?:\d\d/.test(text.slice(end, end + 8)),
  );
  const noteDate = [...stated, ...opening].find(({ interpretations }) => interpretations.length === 1);
  const today = (imported ? parseDayRanges(imported) : noteDate?.interpretations)?.[0]?.[0] ?? null;

  /** Assumes that a date without a year is within ten months before or two months after the note date. */
  function inferYear(getRangesInYear: (year: number) => DayRange[]): DayRange[] {
    if (today === null) return [];
    const { year } = fromEpochDay(today);
    return [year - 1, year, year + 1]
      .flatMap(getRangesInYear)
      .filter(([first]) => first > today - 305 && first <= today + 60);
  }
  collectDates(MONTH_OF_YEAR, true, ([, name, number, year]) => parseMonthRanges(name ?? number, Number(year)));
  collectDates(DAY_OF_MONTH, false, ([dateText]) =>
    /^\d+ may$|^may \d/.test(dateText) ? undefined : inferYear((year) => parseDayRanges(`${dateText} ${year}`, order)),
  );
  collectDates(MONTH_ALONE, false, ([month]) =>
    month === 'may' ? undefined : inferYear((year) => parseMonthRanges(month, year)),
  );
  collectDates(YEAR_ALONE, true, ([, year]) => [[toEpochDay(`${year}-01-01`), toEpochDay(`${year}-12-31`)]]);
  return { today, dates };
}
