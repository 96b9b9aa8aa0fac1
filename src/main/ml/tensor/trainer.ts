import type { Tensor } from 'onnxruntime-node';
import type { Random } from '../../../shared/random.ts';
import { createAdamFeeds, declareAdamInputs, type AdamState, buildAdamUpdate, updateTableRows } from './adam.ts';
import type { Device } from './devices.ts';
import { buildGradients } from './gradients.ts';
import { type Graph, type Parameter, countElements, type Value, type Weights } from './graph.ts';
import { Program } from './program.ts';
import { compactIds, gatherTableRows, scatterTableRows } from './rows.ts';
import { concat, reshape } from './shapes.ts';
import type { Feed, Feeds } from './feeds.ts';

export const STATE_PARTS = ['weights', 'mean', 'variance'] as const;
export type StatePart = (typeof STATE_PARTS)[number];
const [MATRICES, VECTORS] = ['packed matrices', 'packed vectors'];

/** The state from which a run resumes exactly. */
export interface TrainerState extends AdamState<Weights> {
  steps: number;
}

export interface StepOptions {
  rate: number;
  weightDecay?: number;
  /** Seeds dropout. */
  random: Random;
}

/**
 * `initialWeights` holds values such as pre-trained embeddings. Other parameters take the values of their initialiser.
 */
export function createInitialState(graph: Graph, random: Random, initialWeights: Weights = {}): TrainerState {
  const mapParameters = (createArray: (name: string, parameter: Parameter) => Float32Array): Weights =>
    Object.fromEntries([...graph.parameters].map(([name, parameter]) => [name, createArray(name, parameter)]));
  const createZeros = (): Weights => mapParameters((_, { shape }) => new Float32Array(countElements(shape)));
  const weights = mapParameters(
    (name, { shape, initialise }) => initialWeights[name] ?? initialise(countElements(shape), random),
  );
  return { weights, mean: createZeros(), variance: createZeros(), steps: 0 };
}

function concatenateArrays(arrays: Float32Array[]): Feed {
  const data = new Float32Array(arrays.reduce((total, { length }) => total + length, 0));
  arrays.reduce((offset, array) => (data.set(array, offset), offset + array.length), 0);
  return { data, shape: [data.length] };
}

/** The name of a state tensor, as an input. Weights keep the parameter's name, so that the model's graph can read them. */
export const getStateName = (name: string, part: StatePart): string => (part === 'weights' ? name : `${name} ${part}`);

/** The parameters other than tables, as two long vectors, so that Adam takes a few nodes. Only matrices decay. */
function groupIntoPacks(graph: Graph): Map<string, string[]> {
  const dense = [...graph.parameters.keys()].filter((name) => !graph.parameters.get(name)!.ids);
  return Map.groupBy(dense, (name) => (graph.parameters.get(name)!.shape.length > 1 ? MATRICES : VECTORS));
}

/**
 * Trains a graph's parameters in host memory. A step is one run: forward, backward and Adam. Rows of a table that a batch
 * does not use are not updated.
 */
export class Trainer {
  readonly #program: Program<string>;
  readonly #packs: Map<string, string[]>;
  readonly #tables: [string, Parameter][];
  readonly #state: TrainerState;
  /** The last step's packs, by input name. */
  readonly #latest: Record<string, Tensor> = {};

  /** The trainer takes ownership of `state`. */
  static async create(loss: Value, state: TrainerState, device: Device, threads?: number): Promise<Trainer> {
    const { graph } = loss;
    const values = [...graph.parameters.values()].map(({ value }) => value);
    const gradientsByValue = new Map(buildGradients(loss, values).map((gradient, index) => [values[index], gradient]));
    const scalars = declareAdamInputs(graph);
    const outputs: Record<string, Value> = { loss };

    function update(weights: Value, gradient: Value): void {
      const { name, shape } = weights;
      const [mean, variance] = STATE_PARTS.slice(1).map((part) =>
        graph.input(getStateName(name, part), 'float32', shape),
      );
      const next = buildAdamUpdate({ weights, mean, variance }, gradient, scalars, name !== VECTORS);
      for (const part of STATE_PARTS) outputs[`next ${getStateName(name, part)}`] = next[part];
    }

    for (const [name, { value, ids, descent }] of graph.parameters) {
      if (!ids) continue;
      const variance = graph.input(getStateName(name, 'variance'), 'float32', value.shape);
      const next = updateTableRows({ weights: value, variance }, gradientsByValue.get(value)!, scalars, descent);
      for (const part of STATE_PARTS) if (next[part]) outputs[`next ${getStateName(name, part)}`] = next[part];
    }
    for (const [pack, names] of groupIntoPacks(graph)) {
      const members = names.map((name) => graph.parameters.get(name)!);
      const flat = members.map(({ value, shape }) => reshape(gradientsByValue.get(value)!, [countElements(shape)]));
      const parts = members.map(({ value }) => value);
      update(graph.pack(pack, parts), concat(flat, 0));
    }
    return new Trainer(await Program.compile(outputs, { device, threads }), graph, state);
  }

  private constructor(program: Program<string>, graph: Graph, state: TrainerState) {
    this.#program = program;
    this.#packs = groupIntoPacks(graph);
    this.#tables = [...graph.parameters].filter(([, { ids }]) => ids);
    this.#state = state;
  }

  /** Returns the batch's loss before the update. */
  async step(batch: Record<string, Feed>, { rate, weightDecay, random }: StepOptions): Promise<number> {
    const state = this.#state;
    const feeds: Feeds = { ...batch, ...createAdamFeeds(++state.steps, rate, weightDecay) };
    const tables = this.#tables.flatMap(([name, { shape, ids, descent }]) => {
      const { rows, localIds } = compactIds(batch[ids!]);
      feeds[ids!] = localIds;
      const parts: StatePart[] = descent ? ['weights'] : ['weights', 'variance'];
      return parts.map((part) => ({
        input: getStateName(name, part),
        table: state[part][name],
        rows,
        width: shape[1],
      }));
    });
    for (const { input, table, rows, width } of tables) feeds[input] = gatherTableRows(table, rows, width);
    for (const part of STATE_PARTS) {
      for (const [pack, names] of this.#packs) {
        const input = getStateName(pack, part);
        feeds[input] = this.#latest[input] ?? concatenateArrays(names.map((name) => state[part][name]));
      }
    }

    const results = await this.#program.run(feeds, random);
    for (const { input, table, rows, width } of tables)
      scatterTableRows(table, rows, width, results[`next ${input}`].data as Float32Array);
    for (const part of STATE_PARTS) {
      for (const pack of this.#packs.keys()) {
        const input = getStateName(pack, part);
        this.#latest[input]?.dispose();
        this.#latest[input] = results[`next ${input}`];
      }
    }
    return (results.loss.data as Float32Array)[0];
  }

  /** Returns a copy of the current state. */
  async readState(): Promise<TrainerState> {
    const state = structuredClone(this.#state);
    for (const [pack, names] of this.#packs) {
      for (const part of STATE_PARTS) {
        const latest = this.#latest[getStateName(pack, part)];
        if (!latest) continue;
        const data = latest.data as Float32Array;
        let offset = 0;
        for (const array of names.map((name) => state[part][name]))
          array.set(data.subarray(offset, (offset += array.length)));
      }
    }
    return state;
  }

  release(): Promise<void> {
    return this.#program.release();
  }
}
