import { expect, test } from 'vitest';
import { buildBertEmbeddings, buildBertLayers } from '../../../src/main/ml/encoders/bert.ts';
import { readCheckpoint } from '../../../src/main/ml/encoders/checkpoint.ts';
import { openFrozenLayers, getWeightArrays } from '../../../src/main/ml/encoders/frozen.ts';
import { Graph } from '../../../src/main/ml/tensor/graph.ts';
import { Program } from '../../../src/main/ml/tensor/program.ts';
import { tinyCases } from '../neural/transformer-parity.ts';

const hardware = { device: 'cpu', threads: 1 };
const createWindow = (length) => Int32Array.from({ length }, (_, index) => 5 + ((7 * index) % 60));

/** The largest gap from the graph in full precision, for a short window and for a long one. */
async function measureErrors(checkpoint) {
  const { config } = checkpoint;
  const fixed = getWeightArrays(checkpoint);
  const frozen = await openFrozenLayers(checkpoint, fixed, config.layers, hardware);
  const ids = new Graph({ fixed }).input('ids', 'int32', ['batch', 'tokens']);
  const exact = await Program.compile(
    { states: buildBertLayers(buildBertEmbeddings(ids, config), config, [0, config.layers]) },
    hardware,
  );
  const actual = [];
  for (const data of [8, 50].map(createWindow)) {
    const { states } = await exact.run({ ids: { data, shape: [1, data.length] } });
    actual.push(
      Math.max(...(await frozen.computeStates([data]))[0].map((value, index) => Math.abs(value - states.data[index]))),
    );
  }
  return actual;
}

test.each(['ELECTRA', 'ALBERT'])(
  '%s runs a long window in int8, close to full precision, and a short one exactly',
  async (name) => {
    const [short, long] = await measureErrors(await readCheckpoint(tinyCases[name].folder));
    expect(short).toBe(0);
    expect(long).toBeGreaterThan(0);
    expect(long).toBeLessThan(0.1);
  },
);

test('an encoder with a large int8 error stays in full precision', async () => {
  const checkpoint = await readCheckpoint(tinyCases.ELECTRA.folder);
  // Two equal units whose very large weights cancel, and leave no quantisation levels for the others.
  const part = (name) => checkpoint.weights[`encoder.layer.1.${name}`].data;
  const { hidden, intermediate } = checkpoint.config;
  part('intermediate.dense.weight').fill(0, 0, 2 * hidden);
  part('intermediate.dense.bias').fill(1, 0, 2);
  part('output.dense.weight').forEach(
    (value, index, all) => (all[index] = [1e4, -1e4][index % intermediate] ?? 10 * value),
  );
  expect(await measureErrors(checkpoint)).toEqual([0, 0]);
});
