import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { readRelease } from '../../../src/main/formats/terminology.ts';
import {
  describeDateMismatch,
  installRelease,
  listReleases,
  openReleases,
  removeRelease,
} from '../../../src/main/clinical/icd/releases.ts';
import { Terminology } from '../../../src/main/clinical/icd/terminology.ts';
import { createTempDirectory } from '../../support/directories.ts';

beforeEach(() => void vi.stubEnv('ASSAY_HOME', createTempDirectory()));

function writeTestFile(name: string, content: string | Uint8Array) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

const buildTabularXml = (year: number) => `<?xml version="1.0"?><ICD10CM.tabular><version>${year}</version>
  <chapter><name>1</name><desc>Made-up diseases (A00-A09)</desc><section id="A00-A09"><desc>A block (A00-A09)</desc>
  <diag><name>A00</name><desc>Moon fever</desc></diag></section></chapter></ICD10CM.tabular>`;

describe('a CDC release', () => {
  it('is read from its ZIP, ignoring non-XML files', async () => {
    const zip = zipSync({
      'codes/tabular.xml': strToU8(buildTabularXml(2040)),
      'codes/guide.pdf': strToU8('%PDF-1.7'),
    });
    const { release, entries } = await readRelease([writeTestFile('release.zip', zip)]);
    expect(release).toMatchObject({ name: 'ICD-10-CM 2039-10', validTo: '2040-09-30' });
    expect(entries.at(-1)).toMatchObject({ code: 'A00', title: 'Moon fever' });
  });

  it('is selected by the note’s date, until it is removed', async () => {
    const bundled = listReleases()[0].name;
    const before = openReleases().key;
    installRelease(await readRelease([writeTestFile('tabular.xml', buildTabularXml(2040))]));
    const releases = openReleases();
    expect(releases.key).not.toBe(before);
    const names = ['2001-01-01', '2030-01-01', '2039-10-01', null].map(
      (date) => releases.getForDate(date).release.name,
    );
    expect(names).toEqual([bundled, bundled, 'ICD-10-CM 2039-10', 'ICD-10-CM 2039-10']);

    const { release } = releases.getForDate(null);
    expect(describeDateMismatch(release, '2040-09-30T23:00:00')).toBeNull();
    expect(describeDateMismatch(release, '2040-10-01')).toMatch(/newer than/);

    removeRelease(release.name);
    expect(openReleases().getForDate(null).release.name).toBe(bundled);
  });

  it('is rejected with the file name if it is truncated', async () => {
    await expect(readRelease([writeTestFile('cut.xml', buildTabularXml(2040).slice(0, 150))])).rejects.toThrow(
      /cut\.xml is not well-formed/,
    );
  });
});

describe('a ClaML file', () => {
  const buildRubric = (kind: string, text: string) =>
    `<Rubric kind="${kind}"><Label xml:lang="de">${text}</Label></Rubric>`;
  const buildModifierClass = (modifier: string, code: string, title: string, extraXml = '') =>
    `<ModifierClass modifier="${modifier}" code="${code}">${extraXml}${buildRubric('preferred', title)}</ModifierClass>`;
  const buildClass = (code: string, kind: string, parent: string, title: string, extraXml = '') =>
    `<Class code="${code}" kind="${kind}">${parent && `<SuperClass code="${parent}"/>`}${extraXml}${buildRubric('preferred', title)}</Class>`;
  const buildClaml = (
    classes: string,
  ) => `<?xml version="1.0"?><!DOCTYPE ClaML SYSTEM "ClaML.dtd"><ClaML version="2.0.0">
    <Title name="ICD-10" version="2031">Erfundene Ausgabe</Title>
    ${buildModifierClass('S4', '.0', 'schwer')}${buildModifierClass('S4', '.9', 'leicht')}${buildModifierClass('S5', '1', 'früh')}
    ${buildModifierClass('S5', '2', 'spät', '<Meta name="excludeOnPrecedingModifier" value="S4 .0"/>')}${classes}</ClaML>`;

  it('returns its hierarchy, its notes and the codes expanded from its modifiers', async () => {
    const exclusion = buildRubric(
      'exclusion',
      '<Fragment>Fieber:</Fragment><Fragment>solar<Reference>E11</Reference></Fragment>',
    );
    const classes = [
      buildClass('IV', 'chapter', '', 'Kapitel'),
      buildClass('E10-E14', 'block', 'IV', 'Gruppe', '<ModifiedBy code="S4"/>'),
      buildClass('E10', 'category', 'E10-E14', 'Mondfieber', `<ModifiedBy code="S5"/>${exclusion}`),
      buildClass(
        'E11',
        'category',
        'E10-E14',
        'B<Term>12</Term>-Fieber<Reference>G01</Reference>',
        '<ExcludeModifier code="S4"/>',
      ),
      buildClass('E20-E20', 'block', 'IV', 'Zweite'),
      buildClass(
        'E20',
        'category',
        'E20-E20',
        'Nebel',
        '<ModifiedBy code="S4" all="false"><ValidModifierClass code=".9"/></ModifiedBy>',
      ),
    ];
    const terminology = new Terminology(await readRelease([writeTestFile('icd.xml', buildClaml(classes.join('')))]));
    expect(terminology.release).toMatchObject({ name: 'ICD-10 (de) 2031', system: 'ICD-10 (de)' });
    const billable = terminology.entries.filter((item) => item.billable).map(({ code }) => code);
    expect(billable).toEqual(['E10.01', 'E10.91', 'E10.92', 'E11', 'E20.9']);
    expect(terminology.get('E10.92')!.title).toBe('Mondfieber, leicht, spät');
    expect(terminology.get('E11')).toMatchObject({ title: 'B12-Fieber', parent: { parent: { code: 'E10-E20' } } });
    expect(terminology.get('E10')!.notes).toEqual({ excludes2: ['Fieber solar (E11)'] });
  });

  it('is rejected if its classes form a cycle', async () => {
    const cycle = buildClass('A00', 'category', 'A01', 'Eins') + buildClass('A01', 'category', 'A00', 'Zwei');
    await expect(readRelease([writeTestFile('icd.xml', buildClaml(cycle))])).rejects.toThrow(
      /A00 has a cycle in its SuperClass chain/,
    );
  });
});

describe('a table of codes and titles', () => {
  it.each([
    'code,title\nA00,Moon fever\nA00.1,"Moon fever, mild"\n',
    'a001;Moon fever, mild\r\na00;Moon fever\r\n',
    '\ufeffOur list\n\nDescription\tCategory\tICD\nMoon fever\tA00\tA00.-\nMoon fever, mild\tA00\tA00.1*\n',
  ])('is read from %j', async (content) => {
    expect((await readRelease([writeTestFile('ward.csv', content)])).entries).toEqual([
      { code: 'A00', title: 'Moon fever' },
      { code: 'A00.1', title: 'Moon fever, mild' },
    ]);
  });

  it.each([
    ['code,title\nA00,Moon fever\n250.0,Other\n', /ward\.csv, line 3: .*no ICD code/],
    ['code,title\nA00,\n', /line 2: A00 has no title/],
    ['code,title\nA0O0O0O0O0,Typo\nA00,Moon fever\n', /line 2: .*no ICD code/],
    ['id,text\n1,A note\n', /needs a column of ICD codes/],
  ])('is rejected with the cause for %j', (content, cause) =>
    expect(readRelease([writeTestFile('ward.csv', content)])).rejects.toThrow(cause),
  );

  it('is read from the fixed columns of CDC’s order file', async () => {
    const line = `00001 A00     1 ${'Moon fvr'.padEnd(61)}Moon fever\r\n`;
    expect((await readRelease([writeTestFile('order.txt', line)])).entries).toEqual([
      { code: 'A00', title: 'Moon fever' },
    ]);
  });

  it('overrides ICD-10-CM only if its system is set explicitly', async () => {
    const path = writeTestFile('ICD-10-CM.csv', 'A00,Moon fever\n');
    installRelease(await readRelease([path]));
    expect(openReleases().getForDate(null).get('I10')).toBeDefined();
    installRelease(await readRelease([path], { system: 'ICD-10-CM', validFrom: '2050-10-01' }));
    expect(openReleases().getForDate(null).release.name).toBe('ICD-10-CM 2050-10');
  });
});
