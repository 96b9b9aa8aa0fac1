// The input of the trainable layers: token ids, or the frozen layers' states, which are computed once and cached.
import type { Random } from '../../../../shared/random.ts';
import { openFrozenLayers } from '../../encoders/frozen.ts';
import type { Graph, Value, Weights } from '../../tensor/graph.ts';
import { padBatch } from '../../tensor/padding.ts';
import type { Hardware, NetworkShape } from '../network.ts';
import { getCacheCapacity } from './memory.ts';
import { countFrozenLayers } from './model.ts';
import type { TransformerSettings } from './settings.ts';
import type { Feed } from '../../tensor/feeds.ts';

/** A window of up to this many tokens is not subsampled. */
const MIN_SAMPLED_TOKENS = 64;

/** A window, and the positions of the tokens that a run reads. */
export interface WindowView {
  window: Int32Array;
  positions: Int32Array;
}

export interface LayerInputSource {
  declareInput(graph: Graph): Value;
  /** That input, and the mask. */
  createFeeds(views: WindowView[]): Promise<Record<string, Feed>>;
  release(): Promise<void>;
}

/**
 * The number of a window's tokens that a training step reads. Only frozen states can be dropped, since the other tokens
 * have already attended to them.
 */
export function countSampledTokens(length: number, { layers, tokenShare }: TransformerSettings, depth: number): number {
  const fraction = typeof layers === 'number' && layers < depth ? tokenShare : 1;
  return Math.min(length, Math.max(MIN_SAMPLED_TOKENS, Math.round(length * fraction)));
}

export function createFullView(window: Int32Array): WindowView {
  return { window, positions: window.map((_, position) => position) };
}

/** Samples `count` tokens in order, always including the first and the last. */
export function sampleView(window: Int32Array, count: number, random: Random): WindowView {
  const last = window.length - 1;
  let remaining = count - 2;
  const isSampled = (position: number): boolean =>
    !position || position === last || (random() * (last - position) < remaining && remaining-- > 0);
  return { window, positions: createFullView(window).positions.filter(isSampled) };
}

export async function openInputSource(
  { encoder }: NetworkShape,
  settings: TransformerSettings,
  weights: Weights,
  hardware: Hardware,
): Promise<LayerInputSource> {
  const { config } = encoder!;
  const { hidden } = config;
  const layers = countFrozenLayers(config, settings);
  if (layers === undefined) {
    return {
      declareInput: (graph) => graph.input('ids', 'int32', ['batch', 'tokens']),
      createFeeds: async (views) =>
        padBatch(
          views.map(({ window }) => window),
          hardware.device,
          config.positions,
        ),
      release: async () => {},
    };
  }

  const frozen = await openFrozenLayers(encoder!, weights, layers, hardware);
  const cache = new WeakMap<Int32Array, Float16Array>();
  let freeBytes = getCacheCapacity();
  async function loadStates(windows: Int32Array[]): Promise<Float16Array[]> {
    const uncached = windows.filter((window) => !cache.has(window));
    const computed = new Map<Int32Array, Float16Array>();
    for (const [index, fullPrecision] of (await frozen.computeStates(uncached)).entries()) {
      const states = new Float16Array(fullPrecision);
      ((freeBytes -= states.byteLength) >= 0 ? cache : computed).set(uncached[index], states);
    }
    return windows.map((window) => cache.get(window) ?? computed.get(window)!);
  }
  return {
    declareInput: (graph) => graph.input('states', 'float32', ['batch', 'tokens', hidden]),
    async createFeeds(views) {
      const { mask } = padBatch(
        views.map(({ positions }) => positions),
        hardware.device,
      );
      const [batch, tokens] = mask.shape;
      const data = new Float32Array(batch * tokens * hidden);
      for (const [row, states] of (await loadStates(views.map(({ window }) => window))).entries()) {
        views[row].positions.forEach((position, index) =>
          data.set(states.subarray(position * hidden, (position + 1) * hidden), (row * tokens + index) * hidden),
        );
      }
      return { mask, states: { data, shape: [batch, tokens, hidden] } };
    },
    release: frozen.release,
  };
}
