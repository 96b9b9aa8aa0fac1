import { describe, expect, it } from 'vitest';
import { describeCode } from '../../../src/main/clinical/icd/browse.ts';
import { loadTerminology } from '../../../src/main/clinical/icd/compiled.ts';
import { isInRange, parseCode, parseRange } from '../../../src/main/clinical/icd/ranges.ts';
import { searchCodes } from '../../../src/main/clinical/icd/search.ts';
import { checkCodes } from '../../../src/main/clinical/icd/warnings.ts';

const terminology = loadTerminology();
const findCodes = (query: string, limit = 1) => searchCodes(terminology, query, limit).map(({ code }) => code);

describe('search', () => {
  it.each([
    ['tuberculosis of lung', 'A15.0'],
    ['lung tuberculosis', 'A15.0'],
    ['tuberclosis meningitis', 'A17.0'],
    ['pnuemonia', 'J18.9'],
    ['COPD', 'J44.9'],
    ['carpal tun left', 'G56.02'],
    ['a150', 'A15.0'],
    ['s72.001a', 'S72.001A'],
  ])('ranks the expected code first for %j', (query, code) => expect(findCodes(query)).toEqual([code]));

  it('lists the codes with a prefix, 7th characters included', () => {
    expect(findCodes('A15', 3)).toEqual(['A15', 'A15.0', 'A15.4']);
    expect(findCodes('W19.XX', 3)).toEqual(['W19.XXXA', 'W19.XXXD', 'W19.XXXS']);
  });

  it.each(['', '  ', '(*', 'qqqqzzzz'])('finds nothing for %j', (query) => expect(findCodes(query, 5)).toEqual([]));
});

it('describes a code with its hierarchy and the notes above it', () => {
  const { lineage, siblings } = describeCode(terminology, 'E11.9')!;
  expect(lineage.map(({ code }) => code)).toEqual(['E00-E89', 'E08-E13', 'E11', 'E11.9']);
  expect(lineage[2].notes?.excludes1).toContain('type 1 diabetes mellitus (E10.-)');
  expect(siblings.map(({ code }) => code)).toContain('E11.2');
  expect(describeCode(terminology, 'W19')!.children).toHaveLength(3);
});

describe('warnings', () => {
  it.each([
    [['I10', 'E11.9', 'S72.001A'], []],
    [['E11'], ['header']],
    [
      ['S72.001', 'W19.XXX'],
      ['seventh', 'seventh'],
    ],
    [
      ['A16.2', 'S72.001Z'],
      ['unknown', 'unknown'],
    ],
    [['E10.9', 'E11.9'], ['excludes1']],
    [['J40', 'J20.9'], ['excludes1']],
    // Excludes2 allows both.
    [['J44.9', 'J47.9'], []],
  ])('about %j are %j', (codes, kinds) =>
    expect(checkCodes(codes, terminology).map(({ kind }) => kind)).toEqual(kinds),
  );
});

describe('parsing codes and ranges', () => {
  it.each(['a150', ' A15.0 ', 'A15,0', 'A15 0', 'A15.0†'])('reads %j as A15.0', (rawInput) =>
    expect(parseCode(rawInput)).toBe('A15.0'),
  );

  it('does not read a range written with “to” as one code', () => expect(parseCode('A15 to A19')).toBeNull());
  it.each(['asthma', '250.00', 'A19-A15', 'A1', ''])('rejects %j', (rawInput) =>
    expect(parseRange(rawInput)).toBeNull(),
  );

  it.each([
    ['A15-A19', 'A19.9', true],
    ['a15 – 19', 'A17.0', true],
    ['A15-A19', 'A20.0', false],
    ['E11.2-', 'E11.22', true],
    ['N18.1-N18.4', 'N18.5', false],
    // Lettered categories follow tabular order, not alphabetical order.
    ['M05-M14', 'M1A.00X0', true],
    ['C76-C80', 'C7A.00', false],
    ['C00-D49', 'C7A.00', true],
  ])('%s contains %s: %s', (range, code, expected) =>
    expect(isInRange(parseRange(range)!, code, terminology)).toBe(expected),
  );
});
