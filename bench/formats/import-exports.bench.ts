import { join } from 'node:path';
import { importIntoProject } from '../support/import-support.ts';
import { type Bench, createWorkDirectory } from '../support/harness.ts';

/** As the data's README gives them. */
const RECORDS = {
  'embase.ris': 10,
  'endnote.ris': 10,
  'pubmed.csv': 10,
  'pubmed.nbib': 131,
  'pubmed.ris': 50,
  'pubmed.xml.gz': 177,
  'scopus.ris': 10,
  'zotero.ris': 10,
};

export default async function ({ data, report }: Bench) {
  const directory = createWorkDirectory('import-exports');
  for (const [name, records] of Object.entries(RECORDS)) {
    const { added } = await importIntoProject(join(directory, `${name}.assay`), join(data, 'exports', name));
    report(`Documents from ${name}`, added, { atLeast: records, atMost: records });
  }
}
