// node two-steps.ts DEVICE prints each network's losses and state after two training steps on one tiny batch, and what the
// second step moved between the host and the device.
import { InferenceSession } from 'onnxruntime-node';
import { getNetwork } from '../../../src/main/ml/neural/registry.ts';
import { createInitialCheckpoint } from '../../../src/main/ml/neural/fit.ts';
import { createDefaultTrainer } from '../../../src/main/ml/neural/default-trainer.ts';
import { createDesign } from '../../../src/main/ml/neural/network.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';

const transfers = { uploadedBytes: 0, downloadedBytes: 0 };
const countHostBytes = (tensors) =>
  Object.values(tensors).reduce((total, tensor) => total + (tensor.location === 'cpu' ? tensor.data.byteLength : 0), 0);
const { run } = InferenceSession.prototype;
InferenceSession.prototype.run = async function (feeds) {
  const outputs = await run.call(this, feeds);
  transfers.uploadedBytes += countHostBytes(feeds);
  transfers.downloadedBytes += countHostBytes(outputs);
  return outputs;
};

// A GPU pads to 16 tokens. The longer document has as many, so that both devices draw the same dropout masks.
const examples = [
  [3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 6, 2, 4, 3, 1, 2],
  [2, 6],
].map((ids, index) => ({ ids: Int32Array.from(ids), classes: [index], weight: 1 }));
const flatten = (arrays) => Object.values(arrays).flatMap((values) => [...values]);
const results = {};
for (const name of ['text-cnn', 'eecan']) {
  const network = getNetwork(name);
  const settings = network.settings.parse({});
  const design = createDesign(network, { settings, vocabulary: Array(6).fill(''), multi: name === 'eecan', labels: 2 });
  const random = createSeededRandom(1);
  const trainer = await createDefaultTrainer(design, createInitialCheckpoint(design, {}, random).trainer, {
    device: process.argv[2],
  });
  const takeStep = () => trainer.step(examples, { rate: 0.001, weightDecay: 0, focus: 0, random });
  const losses = [await takeStep()];
  Object.assign(transfers, { uploadedBytes: 0, downloadedBytes: 0 });
  losses.push(await takeStep());
  const stepTransfers = { ...transfers };
  const { state } = await trainer.evaluate([]).finally(trainer.release);
  results[name] = {
    ...stepTransfers,
    values: { losses, weights: flatten(state.weights), gradients: flatten(state.mean) },
  };
}
console.log(JSON.stringify(results));
