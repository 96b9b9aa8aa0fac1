import { createSeededRandom } from '../../../../shared/random.ts';
import { buildBertLayers } from '../../encoders/bert.ts';
import type { CheckpointConfig } from '../../encoders/checkpoint/config.ts';
import { createAccumulator } from '../../tensor/accumulator.ts';
import { multiply } from '../../tensor/arithmetic.ts';
import { probeSteps, type ProbeResult } from '../../tensor/device-probe.ts';
import { Graph } from '../../tensor/graph.ts';
import { uniform } from '../../tensor/layers.ts';
import { sum } from '../../tensor/shapes.ts';
import { createInitialState } from '../../tensor/trainer.ts';
import type { Hardware } from '../network.ts';

/** One step, as `runCount` runs of `windowCount` windows. */
type StepShape = Record<'runCount' | 'windowCount' | 'tokenCount', number>;

/** The CPU takes a batch in small runs, and a GPU takes it whole. */
const TIMED_STEPS = {
  cpu: { runCount: 2, windowCount: 3, tokenCount: 128 },
  gpu: { runCount: 1, windowCount: 16, tokenCount: 128 },
} satisfies Record<string, StepShape>;

/** The multiplications of one window's pass forward through one layer. */
export function estimateLayerCost({ hidden, intermediate }: CheckpointConfig, tokens: number): number {
  // Attention's small products and softmax take about twice as long as their count suggests.
  return tokens * hidden * (4 * hidden + 2 * intermediate + 4 * tokens);
}

/** Training steps of one layer of the encoder's size, with random weights. */
export async function probeLayer(
  hardware: Hardware,
  config: CheckpointConfig,
  { runCount, windowCount, tokenCount }: StepShape,
): Promise<ProbeResult> {
  const random = createSeededRandom(1);
  const graph = new Graph({ training: true });
  const states = graph.input('states', 'float32', ['batch', 'tokens', config.hidden]);
  // The plain sum of a layer norm's outputs is constant, and its gradient would be rounding noise.
  const loss = sum(multiply(buildBertLayers(states, config, [0, 1], { dropout: 0.1 }), states));
  const state = createInitialState(graph, random);
  const initialWeights = structuredClone(state.weights);
  const trainer = await createAccumulator(loss, state, hardware);
  const shape = [windowCount, tokenCount, config.hidden];
  const feeds = { states: { data: uniform(1)(windowCount * tokenCount * config.hidden, random), shape } };
  async function takeStep(): Promise<number> {
    let totalLoss = 0;
    for (let run = 0; run < runCount; run++) totalLoss += await trainer.accumulate(feeds, random);
    await trainer.update(1e-4);
    return totalLoss;
  }
  const readWeights = async (): Promise<typeof initialWeights> => (await trainer.readState()).weights;
  return probeSteps(initialWeights, takeStep, readWeights).finally(() => trainer.release());
}

/** Measures the seconds for one unit of `estimateLayerCost`. A forward and backward pass costs three forward passes. */
export async function measureSecondsPerUnit(hardware: Hardware, config: CheckpointConfig): Promise<number> {
  const shape = TIMED_STEPS[hardware.device === 'cpu' ? 'cpu' : 'gpu'];
  const { milliseconds } = await probeLayer(hardware, config, shape);
  return milliseconds / 1000 / (3 * shape.runCount * shape.windowCount * estimateLayerCost(config, shape.tokenCount));
}
