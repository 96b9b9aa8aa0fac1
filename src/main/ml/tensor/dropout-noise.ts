// Dropout masks are slices of one pregenerated pool, at a random offset. A run feeds two integers for each mask, and the
// pool stays on the device.
import type { Random } from '../../../shared/random.ts';
import { type Graph, countElements } from './graph.ts';
import type { Dim } from './onnx.ts';
import type { Feed, Feeds, TensorCopy } from './feeds.ts';

/** The number of distinct masks of one size. */
const OFFSET_COUNT = 2 ** 19;

/** Each element is 0 with probability `rate`, and otherwise 1 / (1 - rate). A longer pool starts with the shorter one. */
function createPool(rate: number, length: number): Feed {
  const data = new Float32Array(length);
  const [threshold, scale] = [rate * 2 ** 32, 1 / (1 - rate)];
  let state = 0x2545f491;
  for (let index = 0; index < length; index++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    data[index] = state >>> 0 < threshold ? 0 : scale;
  }
  return { data, shape: [length] };
}

export const getShape = (feed: Feeds[string]): readonly number[] => ('dims' in feed ? feed.dims : feed.shape);

/** Fills the inputs that `Graph.dropoutMask` declares. */
export class DropoutNoise {
  readonly #graph: Graph;
  readonly #upload?: (pool: Feed) => Promise<TensorCopy>;
  readonly #uploads: TensorCopy[] = [];
  readonly #pools: Feeds = {};

  /** `upload` copies a pool to the device, as the tensor named `pool`. */
  constructor(graph: Graph, upload?: (pool: Feed) => Promise<TensorCopy>) {
    this.#graph = graph;
    this.#upload = upload;
  }

  /** `feeds` are the run's other inputs, which give the named dimensions their sizes. */
  async createFeeds(feeds: Feeds, random: Random): Promise<Feeds> {
    const sizes = new Map<Dim, number>();
    for (const { name, shape } of this.#graph.inputs) {
      if (feeds[name]) shape.forEach((dim, axis) => sizes.set(dim, getShape(feeds[name])[axis]));
    }
    const bounds: Feeds = {};
    for (const { shape, rate, pool, start, end } of this.#graph.dropoutMasks) {
      const size = countElements(shape.map((dim) => (typeof dim === 'number' ? dim : sizes.get(dim)!)));
      if (!this.#pools[pool] || getShape(this.#pools[pool])[0] < OFFSET_COUNT + size) {
        const hostPool = createPool(rate, OFFSET_COUNT + 2 * size);
        const upload = await this.#upload?.(hostPool);
        if (upload) this.#uploads.push(upload);
        this.#pools[pool] = upload?.tensors.pool ?? hostPool;
      }
      const offset = Math.floor(random() * OFFSET_COUNT);
      bounds[start] = { data: BigInt64Array.of(BigInt(offset)), shape: [1] };
      bounds[end] = { data: BigInt64Array.of(BigInt(offset + size)), shape: [1] };
    }
    return { ...this.#pools, ...bounds };
  }

  async release(): Promise<void> {
    for (const { tensors, release } of this.#uploads) {
      tensors.pool.dispose();
      await release();
    }
  }
}
