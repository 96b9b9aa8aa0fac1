import { join } from 'node:path';
import { readDiseases } from '../../src/main/clinical/padua/pdcm/ontology.ts';
import { readRows } from '../support/harness.ts';

interface PaduaCase {
  id: string;
  text: string;
  date: string | null;
  labels: string[];
}

export interface Facts {
  id: string;
  text: string;
  facts: Partial<Record<'age' | 'height' | 'weight', [number, string]>>;
}

export const readPaduaCases = (data: string) => readRows<PaduaCase>(join(data, 'cases/padua.jsonl'));
export const readCaseReports = (data: string) => readRows<Facts>(join(data, 'medcalc/facts.jsonl.gz'));

export function readDiseaseTables(data: string) {
  const table = (name: string) => join(data, '../terminology', `${name}.tsv.gz`);
  return readDiseases(table('disease-symptom'), table('ICD10inDO'));
}
