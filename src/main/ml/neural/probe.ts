// A few training steps on random data, which show whether a device is correct and how fast it is.
import { createSeededRandom } from '../../../shared/random.ts';
import type { CheckpointConfig } from '../encoders/checkpoint/config.ts';
import { probeSteps, type ProbeResult } from '../tensor/device-probe.ts';
import type { Device } from '../tensor/devices.ts';
import { createDefaultTrainer } from './default-trainer.ts';
import { createInitialCheckpoint } from './fit.ts';
import { createDesign } from './network.ts';
import { type NetworkName, getNetwork } from './registry.ts';
import { probeLayer } from './transformer/speed.ts';

const [VOCABULARY_SIZE, LABEL_COUNT] = [10_000, 8];

export interface TrainingProbe {
  network: NetworkName;
  batchSize: number;
  /** In each document. As a multiple of 16 it needs no padding, so every device draws the same dropout masks. */
  tokenCount: number;
  /** The encoder of a network that fine-tunes one. */
  config?: CheckpointConfig;
}

export async function probeTraining(
  { network: name, batchSize, tokenCount, config }: TrainingProbe,
  device: Device,
): Promise<ProbeResult> {
  if (config) return probeLayer({ device }, config, { runCount: 1, windowCount: batchSize, tokenCount });
  const network = getNetwork(name);
  const settings = network.settings.parse({});
  const random = createSeededRandom(1);
  const vocabulary = Array<string>(VOCABULARY_SIZE).fill('');
  const design = createDesign(network, { settings, vocabulary, multi: true, labels: LABEL_COUNT });
  const batch = Array.from({ length: batchSize }, (_, index) => ({
    // Like words, the ids follow Zipf's law, which decides how many rows of the embedding table a step reads.
    ids: new Int32Array(tokenCount).map(() => VOCABULARY_SIZE ** random()),
    classes: [index % LABEL_COUNT],
    weight: 1,
  }));
  const state = createInitialCheckpoint(design, {}, random).trainer;
  const initialWeights = structuredClone(state.weights);
  const trainer = await createDefaultTrainer(design, state, { device });
  return probeSteps(
    initialWeights,
    () => trainer.step(batch, { rate: 1e-4, weightDecay: 0, focus: 0, random }),
    async () => (await trainer.evaluate([])).state.weights,
  ).finally(trainer.release);
}
