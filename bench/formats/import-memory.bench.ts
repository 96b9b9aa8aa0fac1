import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runAssay } from '../support/command-line.ts';
import { writeAbstracts } from '../support/import-support.ts';
import { type Bench, createWorkDirectory } from '../support/harness.ts';

/** Enough copies of the pool to pass 2 GB. */
const COPIES = 116;

export default function ({ data, report }: Bench) {
  const directory = createWorkDirectory('import-memory');
  const [project, file] = ['large.assay', 'large.csv'].map((name) => join(directory, name));
  try {
    const count = writeAbstracts(data, file, COPIES);
    runAssay('new', project, '--task', 'single');
    const { output, megabytes } = runAssay('import', project, file, '--json');
    report('Size of the file', statSync(file).size / 1e9, { unit: 'GB', atLeast: 2 });
    report('Documents, each with a decision', JSON.parse(output).decisions, { atLeast: count, atMost: count });
    report('Peak memory of `assay import`', megabytes, { unit: 'MB', atMost: 400 });
  } finally {
    rmSync(directory, { recursive: true });
  }
}
