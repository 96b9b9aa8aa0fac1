// The learning curve with a sentence encoder. The first run downloads it and embeds 16,118 abstracts.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEncoder } from '../../src/main/ml/encoders/encoder.ts';
import { installEncoder } from '../../src/main/ml/encoders/install.ts';
import { runSimulation, type Row } from '../labelling/simulation-support.ts';
import { type Bench, computeMean, readRows } from '../support/harness.ts';
import { startChild } from '../../test/support/inference.ts';

const ENCODER = 'Xenova/all-MiniLM-L6-v2';
const kept = join(import.meta.dirname, '../.work/vectors');

async function embedRows(bench: Bench, name: string): Promise<Row[]> {
  const rows = readRows(join(bench.data, 'medical-abstracts', `${name}.jsonl.gz`));
  const path = join(kept, `${name}.f32`);
  if (!existsSync(path)) {
    const encoder = await openEncoder(await installEncoder(ENCODER, { startChild }), { startChild });
    const vectors: Float32Array[] = [];
    while (vectors.length < rows.length) {
      vectors.push(...(await encoder.embed(rows.slice(vectors.length, vectors.length + 32).map(({ text }) => text))));
    }
    await encoder.close();
    mkdirSync(kept, { recursive: true });
    writeFileSync(path, Buffer.concat(vectors.map((vector) => Buffer.copyBytesFrom(vector))));
  }
  const numbers = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  const size = numbers.length / rows.length;
  return rows.map((row, index) => ({ ...row, vector: numbers.subarray(index * size, (index + 1) * size) }));
}

export default async function measureEncoderLabels(bench: Bench) {
  const [pool, test] = [await embedRows(bench, 'pool'), await embedRows(bench, 'pool-test')];
  const curves = [1, 2, 3].map((seed) => runSimulation('single', pool, seed, test, 400).curve);
  for (const budget of [70, 400]) {
    const accuracies = curves.map((curve) => curve.find(({ labels }) => labels === budget)!.accuracy);
    bench.report(`medical-abstracts, accuracy at ${budget} labels with ${ENCODER}`, computeMean(accuracies));
  }
}
