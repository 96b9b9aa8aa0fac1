// Reads patient data from imported columns.
import { readDate } from '../../nlp/dates.ts';
import { tokeniseText } from '../../nlp/tokens.ts';
import { computeAgeInYears } from './age.ts';
import { toEpochDay } from './calendar.ts';
import { parseUnitlessHeight, parseUnitlessWeight, findHeights, findWeights } from './size.ts';

/**
 * Matched against a column name in lower case, without punctuation or a leading "patient". A unit suffix is optional.
 */
const COLUMN_PATTERNS = {
  age: /^age(?:in)?(?:years?|yrs?|y|atadmission|onadmission)?$/,
  birth: /^(?:dob|dateofbirth|birthdate|birthday|born)$/,
  height: /^(?:body)?(?:height|ht)(?:in(?=.))?(cm|m|in|inch|inches)?$/,
  weight: /^(?:body)?(?:weight|wt)(?:in)?(kgs?|lbs?|pounds)?$/,
  index: /^(?:bmi|bodymassindex)(?:kgm2)?$/,
  diagnoses:
    /^(?:admission|admitting|discharge|primary|principal|secondary|other)?(?:diagnos[ie]s|dx|problems|problemlist|conditions|comorbidities|icd(?:10)?(?:cm)?)(?:codes?|list)?\d*$/,
  medicines: /^(?:current|home|admission)?(?:medicines?|medications?|meds|drugs?|prescriptions?)(?:list)?\d*$/,
};

/** A value and the name of its source column. */
export interface ColumnValue<Value> {
  column: string;
  value: Value;
}

export interface PaduaColumns extends Partial<Record<'age' | 'height' | 'weight' | 'index', ColumnValue<number>>> {
  /** Each value has one entry per line. */
  diagnoses: ColumnValue<string>[];
  medicines: ColumnValue<string>[];
}

const parseNumericCell = (cell: string): number =>
  /^\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(',', '.')) : NaN;

/** Converts a JSON, Python or delimiter-separated list to one entry per line. */
function normaliseListCell(cell: string): string {
  return cell
    .replace(/^\[\s*["']?|["']?\s*\]$/g, '')
    .split(/["']\s*,\s*["']|[;|\r\n]+/)
    .map((entry) => entry.trim())
    .join('.\n');
}

export function readColumns(metadata: Record<string, unknown>, today: number | null): PaduaColumns {
  const cells = Object.entries(metadata).map(([column, value]) => ({
    column,
    value: String(value).trim(),
    key: tokeniseText(column)
      .words.join('')
      .replace(/^patient/, ''),
  }));
  function readNumericColumn(
    name: RegExp,
    min: number,
    max: number,
    parseCell: (cell: string, unit: string) => number,
  ): ColumnValue<number> | undefined {
    return cells
      .flatMap(({ column, value, key }) =>
        name.test(key) ? { column, value: parseCell(value, name.exec(key)![1] ?? '') } : [],
      )
      .find(({ value }) => value >= min && value <= max);
  }
  const readListColumns = (name: RegExp): ColumnValue<string>[] =>
    cells.flatMap(({ column, value, key }) =>
      name.test(key) && value ? { column, value: normaliseListCell(value) } : [],
    );
  const parseAgeFromBirthDate = (cell: string): number => {
    const days = Object.values(readDate(cell) ?? {}).flatMap((iso) => (iso ? toEpochDay(iso) : []));
    return today === null || !days.length ? NaN : computeAgeInYears(Math.max(...days), today);
  };
  const heightUnits = cells.flatMap(({ key, value }) =>
    COLUMN_PATTERNS.height.test(key) ? (COLUMN_PATTERNS.height.exec(key)![1] ?? value) : [],
  );

  return {
    // De-identified tables write the oldest ages as "90+" or "> 89".
    age:
      readNumericColumn(COLUMN_PATTERNS.age, 0, 120, (cell) =>
        parseNumericCell(cell.replace(/^> ?|\+$| ?(y|yo|yrs?|years?( old)?)$/gi, '')),
      ) ?? readNumericColumn(COLUMN_PATTERNS.birth, 0, 120, parseAgeFromBirthDate),
    height: readNumericColumn(
      COLUMN_PATTERNS.height,
      30,
      250,
      (cell, unit) =>
        findHeights(cell + unit)[0]?.value ??
        findHeights(cell)[0]?.value ??
        parseUnitlessHeight(parseNumericCell(cell)),
    ),
    weight: readNumericColumn(
      COLUMN_PATTERNS.weight,
      0.3,
      650,
      (cell, unit) =>
        (findWeights(cell)[0] ?? findWeights(cell + unit)[0])?.value ??
        parseUnitlessWeight(parseNumericCell(cell), heightUnits[0] ?? ''),
    ),
    index: readNumericColumn(COLUMN_PATTERNS.index, 8, 150, (cell) => parseNumericCell(cell.replace(/ ?kg.*/i, ''))),
    diagnoses: readListColumns(COLUMN_PATTERNS.diagnoses),
    medicines: readListColumns(COLUMN_PATTERNS.medicines),
  };
}
