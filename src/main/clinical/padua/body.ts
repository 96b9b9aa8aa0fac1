// Age and obesity.
import type { PaduaItem } from '../../../shared/padua.ts';
import { type Measurement, readAge } from './age.ts';
import type { ColumnValue, PaduaColumns } from './columns.ts';
import {
  type ItemFinding,
  createAbsentResult,
  createUndeterminedResult,
  assessAssertion,
  createPresentResult,
} from './finding.ts';
import type { PaduaText } from './padua-text.ts';
import { readSize } from './size.ts';

const AGE_THRESHOLD_YEARS = 70;
const OBESITY_THRESHOLD_BMI = 30;

/** Rounds down, so that a value displayed as 30 is at least 30. */
const floorToTenth = (value: number): number => Math.floor(10 * value + 1e-6) / 10;

/** Returns one finding for each of `sources`. A column value has an empty span. */
function createMeasuredFindings(
  item: PaduaItem,
  isPresent: boolean,
  reason: string,
  sources: (Measurement | ColumnValue<number>)[],
): ItemFinding[] {
  const columns = sources.flatMap((source) => ('column' in source ? `“${source.column}”` : []));
  const fullReason = columns.length
    ? `${reason}, from the ${columns.length > 1 ? 'columns' : 'column'} ${columns.join(' and ')}`
    : reason;
  return sources.map((source) => ({
    item,
    ...('column' in source ? { start: 0, end: 0 } : { start: source.start, end: source.end }),
    ...(isPresent ? createPresentResult(fullReason) : createAbsentResult(fullReason)),
    measured: true,
  }));
}

export function assessAge(note: PaduaText, columns: PaduaColumns): ItemFinding[] {
  const age = columns.age ?? readAge(note);
  if (age)
    return createMeasuredFindings('age70', age.value >= AGE_THRESHOLD_YEARS, `aged ${Math.floor(age.value)}`, [age]);
  return note.dates
    .filter(({ birth }) => birth && note.today === null)
    .map(({ start, end }) => ({
      item: 'age70',
      start,
      end,
      ...createUndeterminedResult('uncertain', 'the note has no date to count the age to'),
    }));
}

export function assessObesity(note: PaduaText, columns: PaduaColumns): ItemFinding[] {
  const wordFindings = note.find('obesity').flatMap((words): ItemFinding[] => {
    const assertion = note.getStatus(words, true);
    const location = { item: 'obesity' as const, ...note.getSpan(words) };
    if (words.meanings[0] === 'lean')
      return assertion.status === 'present' ? [{ ...location, ...createAbsentResult('not obese') }] : [];
    const isHistorical =
      assertion.status === 'historical' || /^(formerly|previously)$/.test(note.tokens.words[words.first - 1]);
    return [
      {
        ...location,
        ...(assessAssertion(assertion) ??
          (isHistorical ? createUndeterminedResult('historical', 'in the past') : createPresentResult())),
      },
    ];
  });

  const size = readSize(note);
  const [height, weight] = [columns.height ?? size.height, columns.weight ?? size.weight];
  const hasImportedSize = height && weight && (columns.height ?? columns.weight);
  const bmi = columns.index ?? (hasImportedSize ? undefined : size.index);
  if (bmi)
    return [
      ...createMeasuredFindings('obesity', bmi.value >= OBESITY_THRESHOLD_BMI, `BMI ${floorToTenth(bmi.value)}`, [bmi]),
      ...wordFindings,
    ];
  if (!height || !weight) return wordFindings;
  const value = floorToTenth(weight.value / (height.value / 100) ** 2);
  const reason = `BMI ${value} at ${Math.round(height.value)} cm and ${Math.round(weight.value)} kg`;
  return [
    ...createMeasuredFindings('obesity', value >= OBESITY_THRESHOLD_BMI, reason, [height, weight]),
    ...wordFindings,
  ];
}
