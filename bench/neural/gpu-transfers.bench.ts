// The bytes that one training step would move between the host and a GPU. It needs no GPU: the graphs that are compiled for
// WebGPU run on the CPU, and an output that was asked to stay on the device is not counted.
import { InferenceSession } from 'onnxruntime-node';
import { readCheckpoint } from '../../src/main/ml/encoders/checkpoint.ts';
import { createDefaultTrainer } from '../../src/main/ml/neural/default-trainer.ts';
import { getNetwork } from '../../src/main/ml/neural/registry.ts';
import { initialiseTraining, createExampleTokenizer } from '../../src/main/ml/neural/train.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { readExamples } from './network-support.ts';
import type { Bench } from '../support/harness.ts';
import { getCachedEncoder, SMALL } from '../transformers/transformer-support.ts';

const [DOCUMENT_COUNT, BATCH_SIZE] = [1000, 16];
const RUNS = [
  { title: 'Text CNN', name: 'text-cnn', overrides: {} },
  { title: 'EECAN', name: 'eecan', overrides: { word2vecEpochs: 0 } },
  { title: 'Transformer, top 2 layers', name: 'transformer', overrides: { layers: 2 } },
  { title: 'Transformer, all layers', name: 'transformer', overrides: { layers: 'all' } },
] as const;

/** Redirects WebGPU sessions to the CPU, and counts the bytes of their inputs and outputs that are on the host. */
function countTransfers() {
  const counts = { uploadedBytes: 0, downloadedBytes: 0 };
  const residentTensors = new WeakSet();
  const { create } = InferenceSession;
  InferenceSession.create = async (model, { preferredOutputLocation, ...options }) => {
    const session = await create(model, { ...options, executionProviders: ['cpu'] });
    if (!preferredOutputLocation) return session;
    const run = session.run.bind(session);
    session.run = async (feeds) => {
      for (const tensor of Object.values(feeds))
        if (!residentTensors.has(tensor)) counts.uploadedBytes += tensor.data.byteLength;
      const outputs = await run(feeds);
      for (const [name, tensor] of Object.entries(outputs)) {
        if (preferredOutputLocation[name] === 'gpu-buffer') residentTensors.add(tensor);
        else counts.downloadedBytes += tensor.data.byteLength;
      }
      return outputs;
    };
    return session;
  };
  return { counts, [Symbol.dispose]: () => void (InferenceSession.create = create) };
}

export default async function ({ data, report }: Bench) {
  const encoder = await readCheckpoint((await getCachedEncoder(SMALL)).folder);
  const { parts, labels } = readExamples(data, 'medical-abstracts/pool-test');
  const training = parts[0].slice(0, DOCUMENT_COUNT);
  using transfers = countTransfers();
  for (const { title, name, overrides } of RUNS) {
    const network = getNetwork(name);
    const examples = { multi: false, labels, training, validation: [], encoder };
    const { design, checkpoint } = initialiseTraining(network, network.settings.parse(overrides), examples, 1);
    const trainer = await (network.createTrainer ?? createDefaultTrainer)(design, checkpoint.trainer, {
      device: 'webgpu',
    });
    // A batch holds documents of similar length. These are the median ones.
    const byLength = training.map(createExampleTokenizer(design)).sort((a, b) => a.ids.length - b.ids.length);
    const batch = byLength.slice(DOCUMENT_COUNT / 2, DOCUMENT_COUNT / 2 + BATCH_SIZE);
    const takeStep = () => trainer.step(batch, { rate: 1e-4, weightDecay: 0, focus: 0, random: createSeededRandom(1) });
    await takeStep();
    Object.assign(transfers.counts, { uploadedBytes: 0, downloadedBytes: 0 });
    await takeStep();
    report(`${title}, uploaded`, transfers.counts.uploadedBytes, { unit: 'bytes' });
    report(`${title}, downloaded`, transfers.counts.downloadedBytes, { unit: 'bytes' });
    await trainer.release();
  }
}
