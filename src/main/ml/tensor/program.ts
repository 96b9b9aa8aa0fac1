import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { type Random, createSeededRandom } from '../../../shared/random.ts';
import type { Device } from './devices.ts';
import { DropoutNoise, getShape } from './dropout-noise.ts';
import { Graph, type Value } from './graph.ts';
import { encodeModel } from './onnx.ts';
import { loadRuntime, type Runtime } from './runtime.ts';
import { lowerForWebGpu } from './webgpu-lowering.ts';
import type { Feeds, TensorCopy } from './feeds.ts';

export interface ProgramOptions {
  device: Device;
  /** Outputs that are only fed to later runs, and so need not leave a GPU. The caller disposes of them. */
  resident?: string[];
  /** On the CPU. By default, one for each core. */
  threads?: number;
}

/** Whether outputs can stay on `device` between runs. ONNX Runtime's Node binding offers that only for WebGPU. */
export function supportsResidentTensors(device: Device): boolean {
  return device === 'webgpu';
}

/** A graph compiled for a device. Only the inference process may create one. */
export class Program<Output extends string> {
  readonly #runtime: Runtime;
  readonly #session: InferenceSession;
  readonly #noise: DropoutNoise;

  static async compile<Output extends string>(
    outputs: Record<Output, Value>,
    { device, resident = [], threads }: ProgramOptions,
  ): Promise<Program<Output>> {
    const runtime = await loadRuntime();
    const [{ graph }] = Object.values<Value>(outputs);
    const model = graph.toModel(outputs);
    const bytes = encodeModel(device === 'webgpu' ? lowerForWebGpu(model) : model);
    const session = await runtime.InferenceSession.create(bytes, {
      executionProviders: [device],
      intraOpNumThreads: threads ?? 0,
      // An arena grows in blocks that Electron's allocator rejects.
      enableCpuMemArena: false,
      enableMemPattern: false,
      logSeverityLevel: 3,
      extra: {
        session: { intra_op: { allow_spinning: '0' } },
        // On the CPU that kernel is slower than the two that it replaces.
        optimization: { disable_specified_optimizers: 'SkipLayerNormFusion' },
      },
      ...(supportsResidentTensors(device) && {
        preferredOutputLocation: Object.fromEntries(
          Object.keys(outputs).map((name) => [name, resident.includes(name) ? 'gpu-buffer' : 'cpu']),
        ),
      }),
    });
    const noise = new DropoutNoise(
      graph,
      supportsResidentTensors(device) ? (pool) => copyTensors({ pool }, { device }, 'device') : undefined,
    );
    return new Program(runtime, session, noise);
  }

  private constructor(runtime: Runtime, session: InferenceSession, noise: DropoutNoise) {
    this.#runtime = runtime;
    this.#session = session;
    this.#noise = noise;
  }

  /** `random` seeds dropout. */
  async run(feeds: Feeds, random: Random = createSeededRandom(0)): Promise<Record<Output, Tensor>> {
    const allFeeds = { ...feeds, ...(await this.#noise.createFeeds(feeds, random)) };
    const tensors = this.#session.inputNames.map((name) => {
      const feed = allFeeds[name];
      if (!feed) throw new Error(`The input ${name} was not fed.`);
      return [name, 'dims' in feed ? feed : new this.#runtime.Tensor(feed.data as Float32Array, feed.shape)];
    });
    return (await this.#session.run(Object.fromEntries(tensors))) as Record<Output, Tensor>;
  }

  async release(): Promise<void> {
    await this.#session.release();
    await this.#noise.release();
  }
}

/** Copies float32 tensors between the host and the device. It runs a graph, because `Tensor.getData` aborts the process. */
export async function copyTensors(
  sources: Feeds,
  options: ProgramOptions,
  destination: 'host' | 'device',
): Promise<TensorCopy> {
  const graph = new Graph();
  const outputs: Record<string, Value> = {};
  const feeds: Feeds = {};
  for (const [name, source] of Object.entries(sources)) {
    outputs[name] = graph.input(`source ${name}`, 'float32', [...getShape(source)]);
    feeds[outputs[name].name] = source;
  }
  const resident = destination === 'device' ? Object.keys(outputs) : [];
  const program = await Program.compile(outputs, { ...options, resident });
  return { tensors: await program.run(feeds), release: () => program.release() };
}
