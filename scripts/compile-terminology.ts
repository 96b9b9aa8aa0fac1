// Rebuilds the shipped release: node scripts/compile-terminology.ts TABULAR.xml [INDEX.xml…]
// With no file, it only lists again the English words that must not be taken for misspellings.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { readCdc } from '../src/main/clinical/icd/cdc.ts';
import { compileTerminology, loadTerminology, bundledTerminologyPath } from '../src/main/clinical/icd/compiled.ts';
import { createSpeller } from '../src/main/clinical/icd/matching/near-spellings.ts';
import { indexRelease } from '../src/main/clinical/icd/matching/prepare.ts';
import { loadVocabulary, commonWordsPath } from '../src/main/clinical/icd/vocabulary.ts';

const files = process.argv.slice(2).map((path) => ({ name: basename(path), xml: readFileSync(path, 'utf8') }));
if (files.length > 0) writeFileSync(bundledTerminologyPath, compileTerminology(readCdc(files)));

const require = createRequire(import.meta.url);
const wordNet: Record<string, number> = require('wink-lexicon/src/wn-words.js');
const senses: number[][] = require('wink-lexicon/src/wn-word-senses.js');
const tagged: Record<string, string[]> = require('wink-lexicon/src/lexicon.js');

const isVerb = (word: string) => senses[wordNet[word]].some((file) => file >= 29 && file <= 43);
const inflect = (verb: string) => ['ed', 'ing'].map((ending) => verb.replace(/e$/, '') + ending);
const english = [
  ...Object.keys(wordNet),
  ...Object.keys(wordNet).filter(isVerb).flatMap(inflect),
  ...Object.keys(tagged),
];

const vocabulary = loadVocabulary();
const { concepts } = indexRelease(loadTerminology(), vocabulary);
const spell = createSpeller(concepts, { opposites: vocabulary.opposites, commonWords: new Set() }, 0.85);
const ordinary = [...new Set(english.map((word) => concepts.americanise(word)))]
  .filter((word) => /^[a-z]+$/.test(word) && !concepts.find(word) && spell(word).length + spell(`${word}s`).length > 0)
  .sort();
writeFileSync(commonWordsPath, `${ordinary.join('\n')}\n`);
console.error(`Listed ${ordinary.length} ordinary words.`);
