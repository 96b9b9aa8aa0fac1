// node scripts/train-pdcm.ts SYMPTOMS.tsv ICD10inDO.tsv rebuilds the disease-category model that ships.
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { fitPdcm } from '../src/main/clinical/padua/pdcm/fit.ts';
import { pdcmSchema, BUNDLED_MODEL_PATH } from '../src/main/clinical/padua/pdcm/model.ts';
import { readDiseases } from '../src/main/clinical/padua/pdcm/ontology.ts';
import { planPretraining, buildSymptomSource } from '../src/main/clinical/padua/pdcm/pretraining.ts';
import { readTerms } from '../src/main/clinical/padua/pdcm/terms.ts';

const [symptoms, codes] = process.argv.slice(2);
if (!codes)
  throw new Error("Name the Disease Ontology's two tables: its symptoms, and its ICD-10-CM cross-references.");

const { model, curve, epoch } = await fitPdcm(
  ...planPretraining(readTerms(), buildSymptomSource(readDiseases(symptoms, codes))),
);
// Coarser weights compress to less than half the size.
for (const weights of Object.values(model.weights))
  weights.set(weights.map((weight) => Math.round(128 * weight) / 128));
writeFileSync(BUNDLED_MODEL_PATH, gzipSync(JSON.stringify(pdcmSchema.encode(model)), { level: 9 }));
console.table(curve);
console.log(`Kept epoch ${epoch}, with ${model.vocabulary.diagnosis.length} words.`);
