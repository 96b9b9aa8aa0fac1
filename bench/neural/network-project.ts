import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { computePointMetrics } from '../../src/main/ml/metrics/point-metrics.ts';
import { runAssay } from '../support/command-line.ts';
import { readRows, createWorkDirectory } from '../support/harness.ts';

/** Creates a project that is driven through the built command line, and evaluated on a labelled file. */
export function createNetworkProject(task: string, testFile: string) {
  const directory = createWorkDirectory('network-project');
  const project = join(directory, 'bench.assay');
  runAssay('new', project, '--task', task);
  return {
    add(rows: object[]) {
      const file = join(directory, 'rows.jsonl');
      writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'));
      runAssay('import', project, file);
    },
    train(model: string, ...flags: string[]) {
      const { output, seconds } = runAssay('train', project, '--model', model, '--device', 'cpu', '--json', ...flags);
      return { seconds, story: JSON.parse(output).network.story as string };
    },
    scores() {
      const lines = runAssay('predict', project, testFile).output.trim().split('\n');
      return computePointMetrics(
        readRows(testFile).map(({ labels }) => labels),
        lines.map((line) => JSON.parse(line).labels),
      );
    },
  };
}
