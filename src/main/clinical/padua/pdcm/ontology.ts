import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { UserError } from '../../../../shared/errors.ts';
import { tokenisePhrase } from './model.ts';

/** A disease of the Disease Ontology that has symptoms and ICD-10-CM codes. */
export interface Disease {
  codes: string[];
  symptoms: string[];
}

function readTable<Column extends string>(path: string, ...columns: Column[]): Record<Column, string>[] {
  const bytes = readFileSync(path);
  const text = new TextDecoder().decode(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  const { data, meta } = Papa.parse<Record<Column, string>>(text, {
    header: true,
    delimiter: '\t',
    skipEmptyLines: true,
  });
  const missing = columns.find((column) => !meta.fields?.includes(column));
  if (missing)
    throw new UserError(`${path} has no column “${missing}”, so it is not that table of the Disease Ontology.`);
  return data;
}

/** Joins the symptom table to the cross-reference table by disease id. References to code ranges are skipped. */
export function readDiseases(symptomsPath: string, codesPath: string): Disease[] {
  const symptoms = Map.groupBy(readTable(symptomsPath, 'disease_id', 'symptom_label'), (row) => row.disease_id);
  return readTable(codesPath, 'id', 'xrefs').flatMap(({ id, xrefs }) => {
    const codes = [...xrefs.matchAll(/ICD10CM:([\w.]+)(?![\w.-])/g)].map(([, code]) => code);
    const diseaseSymptoms = symptoms.get(id)?.map((row) => tokenisePhrase(row.symptom_label).join(' '));
    return codes.length && diseaseSymptoms ? { codes, symptoms: [...new Set(diseaseSymptoms)] } : [];
  });
}
