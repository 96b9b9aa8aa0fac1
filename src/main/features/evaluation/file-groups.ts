import { linkCopiedText } from '../../ml/metrics/copied-text.ts';
import type { Connection } from '../../storage/connection.ts';
import { readTrainingIdentities } from '../../storage/evaluation.ts';
import { readSketchedDocuments } from '../../storage/groups.ts';
import { listSketchedTextHashes } from '../../storage/document-lookups.ts';
import { SKETCH_LENGTH } from '../../nlp/sketch.ts';

export interface SketchedRecord {
  hash: number;
  patient: string | null;
  sketch: Int32Array;
}

/** Groups `records` as an import would. `isLearned` is true if a record's group contains a training document. */
export function groupRecords(project: Connection, records: SketchedRecord[]): { group: number; isLearned: boolean }[] {
  const { rows, sketches, groups, trained, hashes, ...documents } = project.readSnapshot(() => ({
    ...readSketchedDocuments(project, records.length),
    trained: readTrainingIdentities(project),
    hashes: listSketchedTextHashes(project),
  }));
  records.forEach(({ sketch }, index) => sketches.set(sketch, (rows.length + index) * SKETCH_LENGTH));
  const patients = documents.patients.concat(records.map(({ patient }) => patient));
  const allHashes = hashes.concat(records.map(({ hash }) => hash));
  groups.mergeByKey(patients);
  groups.mergeByKey(allHashes);
  linkCopiedText({ sketches, patients, groups }, rows.length);

  const learnedGroups = new Set<number>();
  allHashes.forEach((hash, index) => {
    if (trained.has(hash)) learnedGroups.add(groups.findRoot(index));
  });
  return records.map((_, index) => {
    const group = groups.findRoot(rows.length + index);
    return { group, isLearned: learnedGroups.has(group) };
  });
}
