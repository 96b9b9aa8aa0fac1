// Runs frozen layers: a whole encoder for embedding, or its lower layers during fine-tuning.
import { Graph, type Value, type Weights } from '../tensor/graph.ts';
import { measureInputRange, detectMaxWeightLevel } from '../tensor/int8.ts';
import { getWidth } from '../tensor/layers.ts';
import { GPU_BATCH_TOKENS } from '../tensor/padding.ts';
import { Program, type ProgramOptions } from '../tensor/program.ts';
import { openBatchedEncoder } from './batched-encoder.ts';
import { buildBertEmbeddings, buildBertLayers } from './bert.ts';
import type { Checkpoint } from './checkpoint.ts';
import { openTokenizer } from './checkpoint/tokenizer.ts';
import { CALIBRATION_TEXT, CHECK_TEXTS } from './sample.ts';
import { batchByLength } from './windows.ts';
import type { QuantisationPlan } from '../tensor/quantisation-plan.ts';
import type { Feeds } from '../tensor/feeds.ts';

/**
 * The minimum similarity of int8 to float32 on `CHECK_TEXTS`, for the mean state and for all token states. It leaves a
 * margin for other texts.
 */
const MIN_COSINE = { pooled: 0.995, tokens: 0.99 };
/** Rounding errors cancel out over a window, unless it is shorter than this. */
const MIN_INT8_TOKENS = 24;

/** An encoder without its weights. */
export type EncoderMetadata = Omit<Checkpoint, 'weights'>;

export interface FrozenLayers {
  /** [tokens, hidden] for each framed window. A window's result does not depend on the other windows. */
  computeStates(windows: ArrayLike<number>[]): Promise<Float32Array[]>;
  release(): Promise<void>;
}

export function getWeightArrays({ weights }: Checkpoint): Weights {
  return Object.fromEntries(Object.entries(weights).map(([name, { data }]) => [name, data]));
}

function createFeeds(window: ArrayLike<number>): Feeds {
  return { ids: { data: Int32Array.from(window), shape: [1, window.length] } };
}

async function runWindow(program: Program<'states'>, window: ArrayLike<number>): Promise<Float32Array> {
  return (await program.run(createFeeds(window))).states.data as Float32Array;
}

function computeCosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array): number =>
    x.reduce((total, value, index) => total + value * y[index], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The embeddings and the first `layers`. */
export function openFrozenLayers(
  metadata: EncoderMetadata,
  fixed: Weights,
  layers: number,
  hardware: ProgramOptions,
): Promise<FrozenLayers> {
  return (hardware.device === 'cpu' ? openOnCpu : openOnGpu)(metadata, fixed, layers, hardware);
}

async function openOnGpu(
  { config }: EncoderMetadata,
  fixed: Weights,
  layers: number,
  hardware: ProgramOptions,
): Promise<FrozenLayers> {
  const encoder = await openBatchedEncoder(config, fixed, { layerCount: layers, pooling: 'none' }, hardware);
  return {
    async computeStates(windows) {
      const states: Float32Array[] = [];
      const indexedWindows = windows.map((tokens, index) => ({ tokens, index }));
      for (const batch of batchByLength(indexedWindows, GPU_BATCH_TOKENS)) {
        const { data, dims } = await encoder.run(batch.map(({ tokens }) => tokens));
        batch.forEach(({ tokens, index }, row) => {
          states[index] = data.subarray(row * dims[1] * dims[2], (row * dims[1] + tokens.length) * dims[2]);
        });
      }
      return states;
    },
    release: encoder.release,
  };
}

/**
 * Uses int8 if its output on this machine is close to float32's. A batch would share one scale, so each window runs
 * alone.
 */
async function openOnCpu(
  { config, tokenizer }: EncoderMetadata,
  fixed: Weights,
  layers: number,
  hardware: ProgramOptions,
): Promise<FrozenLayers> {
  const build = (int8?: QuantisationPlan[]): Value => {
    const ids = new Graph({ fixed, int8 }).input('ids', 'int32', ['batch', 'tokens']);
    return buildBertLayers(buildBertEmbeddings(ids, config), config, [0, layers]);
  };
  const { ids, opening, closing } = openTokenizer(tokenizer);
  const encodeWindow = (text: string): number[] => [opening, ...ids(text).slice(0, config.positions - 2), closing];

  async function calibrate(): Promise<Omit<QuantisationPlan, 'levels'>[]> {
    const { denseInputs } = build().graph;
    const program = await Program.compile(Object.fromEntries(denseInputs.entries()), hardware);
    const activations = await program.run(createFeeds(encodeWindow(CALIBRATION_TEXT))).finally(() => program.release());
    return denseInputs.map((input, index) =>
      measureInputRange(activations[index].data as Float32Array, getWidth(input)),
    );
  }

  async function matchesFloatOutput(program: Program<'states'>): Promise<boolean> {
    for (const window of CHECK_TEXTS.map(encodeWindow)) {
      const [actual, expected] = [await runWindow(program, window), await runWindow(floatProgram, window)];
      const pooled = computeCosine(
        measureInputRange(actual, config.hidden).mean,
        measureInputRange(expected, config.hidden).mean,
      );
      if (!(pooled >= MIN_COSINE.pooled && computeCosine(actual, expected) >= MIN_COSINE.tokens)) return false;
    }
    return true;
  }

  async function quantise(): Promise<Program<'states'> | undefined> {
    const levels = await detectMaxWeightLevel();
    const plans = (await calibrate()).map((range) => ({ ...range, levels }));
    const program = await Program.compile({ states: build(plans) }, hardware);
    if (await matchesFloatOutput(program)) return program;
    await program.release();
  }

  const floatProgram = await Program.compile({ states: build() }, hardware);
  const int8Program = layers ? await quantise() : undefined;
  return {
    computeStates: (windows) =>
      Array.fromAsync(windows, (window) =>
        runWindow((window.length >= MIN_INT8_TOKENS && int8Program) || floatProgram, window),
      ),
    async release() {
      await floatProgram.release();
      await int8Program?.release();
    },
  };
}
