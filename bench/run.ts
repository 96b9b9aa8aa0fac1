// npm run bench -- [--data DIRECTORY] [--list] [NAME…] runs each bench/*/NAME*.bench.ts, or all of them.
// A NAME with a slash, such as clinical/, is a prefix of the path instead.
import { existsSync, globSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { type Bench, createWorkDirectory } from './support/harness.ts';

const { values, positionals } = parseArgs({
  options: { data: { type: 'string', default: process.env.ASSAY_DATA ?? '../shared/data' }, list: { type: 'boolean' } },
  allowPositionals: true,
});

const bench: Bench = {
  data: resolve(values.data),
  report(name, value, { unit = '', atLeast, atMost } = {}) {
    const metric = `${value.toLocaleString('en', { maximumSignificantDigits: 4 })} ${unit}`.trim();
    const met = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
    const target = atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`;
    const result = (atLeast ?? atMost) === undefined ? '' : `  (target ${target}: ${met ? 'met' : 'MISSED'})`;
    console.log(`  ${name}: ${metric}${result}`);
  },
};

const benchmarks = globSync('*/*.bench.ts', { cwd: import.meta.dirname })
  .map((path) => path.replaceAll(sep, '/').replace('.bench.ts', ''))
  .sort();
const matchesName = (path: string, name: string) => (name.includes('/') ? path : basename(path)).startsWith(name);
const unknownName = positionals.find((name) => !benchmarks.some((path) => matchesName(path, name)));
const selected = benchmarks.filter(
  (path) => !positionals.length || positionals.some((name) => matchesName(path, name)),
);

if (unknownName !== undefined) {
  console.error(`No benchmark's name starts with ${unknownName}. --list prints the names.`);
  process.exitCode = 1;
} else if (values.list) {
  console.log(selected.join('\n'));
} else if (existsSync(bench.data)) {
  process.env.ASSAY_HOME = createWorkDirectory(`home-${positionals.join('-').replaceAll('/', '-')}`);
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
  for (const path of selected) {
    console.log(basename(path));
    await (await import(`./${path}.bench.ts`)).default(bench);
  }
} else {
  console.log(`Skipped all benchmarks: there are no data sets in ${bench.data}. Name their folder with --data.`);
}
