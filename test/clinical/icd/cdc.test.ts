import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCdc } from '../../../src/main/clinical/icd/cdc.ts';
import { compileTerminology, loadTerminology } from '../../../src/main/clinical/icd/compiled.ts';
import { createMatcher } from '../../../src/main/clinical/icd/matcher.ts';
import { listAncestors, Terminology } from '../../../src/main/clinical/icd/terminology.ts';
import { createTempDirectory } from '../../support/directories.ts';

const tabular = {
  name: 'tabular.xml',
  xml: `<ICD10CM.tabular><version>2031</version><chapter><name>1</name><desc>Made-up diseases (A00-T99)</desc>
    <section id="A00-A09"><desc>Glimmer diseases (A00-A09)</desc>
      <diag><name>A00</name><desc>Glimmer fever</desc>
        <excludes1><note>shimmer sickness (A00.1)</note><note>rash of:</note><note>gills (A00.1)</note></excludes1>
        <diag><name>A00.1</name><desc>Glimmer fever of gills</desc><inclusionTerm><note>Gill glow</note></inclusionTerm></diag>
        <diag><name>A00.9</name><desc>Glimmer fever, unspecified</desc></diag>
      </diag></section>
    <section id="T07-T88"><desc>Mishaps (T07-T88)</desc></section>
    <section id="T07"><desc>Fin mishaps (T07)</desc>
      <diag><name>T07</name><desc>Crumpled fin</desc><sevenChrDef>
        <extension char="A">initial encounter</extension><extension char="S">sequela</extension>
      </sevenChrDef></diag></section></chapter></ICD10CM.tabular>`,
};

const index = {
  name: 'index.xml',
  xml: `<ICD10CM.index><letter><title>F</title>
    <mainTerm><title>Flicker, flickering<nemod>(nightly)</nemod> disease</title><code>A00.-</code>
      <term level="1"><title>with</title><term level="2"><title>pale gills</title><code>A00.1</code></term></term></mainTerm>
    <mainTerm><title>Twinkle plague</title><see>Flicker</see></mainTerm></letter></ICD10CM.index>`,
};

const drugs = {
  name: 'drug.xml',
  xml: `<ICD10CM.index><indexHeading><head col="1">Substance</head><head col="2">Poisoning Accidental (unintentional)</head>
    <head col="3">Underdosing</head></indexHeading><letter><title>K</title>
    <mainTerm><title>Kelpamide</title><cell col="2">T07</cell><cell col="3">--</cell></mainTerm></letter></ICD10CM.index>`,
};

test('a compiled release keeps the hierarchy, the notes and the 7th characters', () => {
  const path = join(createTempDirectory(), 'release.json.gz');
  writeFileSync(path, compileTerminology(readCdc([tabular])));
  const terminology = loadTerminology(path);

  expect(terminology.get('A00')).toMatchObject({ billable: false, notes: { excludes1: expect.any(Array) } });
  expect(terminology.get('A00.1')).toMatchObject({ billable: true, terms: ['Gill glow'] });
  expect(terminology.get('T07').billable).toBe(false);
  expect(terminology.get('T07.XXXS')).toMatchObject({ billable: true, title: 'Crumpled fin, sequela' });
  expect(terminology.get('T07.XXXD')).toBeUndefined();
  expect(listAncestors(terminology.get('T07')).map(({ code }) => code)).toEqual([
    'T07',
    'T07-T07',
    'T07-T88',
    'A00-T99',
  ]);
});

test('a release runs from October, or from April if its file name contains April', () => {
  expect(readCdc([tabular]).release).toMatchObject({ validFrom: '2030-10-01', validTo: '2031-09-30' });
  expect(readCdc([{ ...tabular, name: 'tabular-April-1-2031.xml' }]).release.validFrom).toBe('2031-04-01');
});

test('index terms include their full path, and table terms their column heading', () => {
  expect(readCdc([index, tabular, drugs]).index).toEqual([
    { text: 'Flicker', code: 'A00' },
    { text: 'flickering disease', code: 'A00' },
    { text: 'Flicker, with, pale gills', code: 'A00.1' },
    { text: 'flickering disease, with, pale gills', code: 'A00.1' },
    { text: 'Twinkle plague', code: 'A00' },
    { text: 'poisoning, Kelpamide', code: 'T07' },
  ]);
});

test.each([
  ['gill glow', ['A00.1']],
  ['shimmer sickness', ['A00.1']],
  ['rash of the gills', ['A00.1']],
  ['gills', []],
  ['twinkle plague', ['A00.9']],
  ['flickering disease with pale gills', ['A00.1']],
  ['kelpamide poisoning', ['T07.XXXA']],
  ['takes kelpamide', []],
])('terms come from notes, the index and tables: %s', (text, codes) => {
  const { match } = createMatcher(new Terminology(readCdc([tabular, index, drugs])), { similarity: 0.85 });
  expect(match(text).map(({ code }) => code)).toEqual(codes);
});

test('an invalid set of files is rejected with the file names', () => {
  expect(() => readCdc([index])).toThrow(/no Tabular List in index\.xml/);
  expect(() => readCdc([tabular, { ...tabular, name: 'again.xml' }])).toThrow(/tabular\.xml, again\.xml.*one release/);
  expect(() => readCdc([{ name: 'cut.xml', xml: tabular.xml.slice(0, 200) }])).toThrow(/cut\.xml is not well-formed/);
});

test('the bundled release has as many billable codes as CDC lists for 2026', () => {
  const terminology = loadTerminology();
  const billable = terminology.entries.flatMap((entry) =>
    entry.billable ? entry : terminology.listSeventhCharacterCodes(entry),
  );
  expect(billable).toHaveLength(74_719);
});
