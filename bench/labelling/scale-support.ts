import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { createSeededRandom } from '../../src/shared/random.ts';
import { readRows } from '../support/harness.ts';

const SENTENCES = Number(process.env.ASSAY_SENTENCES ?? 8);

/** Writes JSON lines of made-up abstracts: each is sentences drawn from one class of `pool-test`. One in ten has its label. */
export function writeCorpus(data: string, path: string, size: number, seed = 1) {
  const random = createSeededRandom(seed);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
  const classes = [
    ...Map.groupBy(readRows(join(data, 'medical-abstracts/pool-test.jsonl.gz')), ({ labels }) => labels[0]),
  ].map(([label, rows]) => ({ label, sentences: rows.flatMap(({ text }) => text.split(/(?<=\.) (?=[A-Z])/)) }));
  const file = openSync(path, 'w');
  for (let from = 0; from < size; from += 1000) {
    const lines = Array.from({ length: Math.min(1000, size - from) }, (_, index) => {
      const { label, sentences } = pick(classes);
      const text = Array.from({ length: SENTENCES }, () => pick(sentences)).join(' ');
      return `${JSON.stringify({ id: `${seed}-${from + index}`, text, labels: index % 10 ? null : [label] })}\n`;
    });
    writeSync(file, lines.join(''));
  }
  closeSync(file);
}
