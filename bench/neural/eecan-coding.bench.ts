import { join } from 'node:path';
import { createNetworkProject } from './network-project.ts';
import { type Bench, readRows } from '../support/harness.ts';

export default function ({ data, report }: Bench) {
  const project = createNetworkProject('icd', join(data, 'codiesp/dev.jsonl.gz'));
  project.add(readRows(join(data, 'codiesp/train.jsonl.gz')).map(({ id, text, labels }) => ({ id, text, labels })));
  report('codiesp/dev, the reranker alone, micro-F1', project.scores().microF1);
  project.train('eecan');
  report("codiesp/dev, with EECAN's scores, micro-F1", project.scores().microF1);
}
