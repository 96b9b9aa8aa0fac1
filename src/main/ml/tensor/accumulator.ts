import type { Random } from '../../../shared/random.ts';
import { createAdamFeeds, declareAdamInputs, buildAdamUpdate } from './adam.ts';
import { multiply } from './arithmetic.ts';
import { buildGradients } from './gradients.ts';
import { Graph, type Parameter, type Value, type Weights } from './graph.ts';
import { Program, type ProgramOptions, supportsResidentTensors } from './program.ts';
import { ResidentTrainer } from './resident-trainer.ts';
import type { UpdateRule } from './resident-update.ts';
import { compactIds, gatherTableRows, scatterTableRows } from './rows.ts';
import { type StatePart, STATE_PARTS, type TrainerState } from './trainer.ts';
import type { Feed, Feeds } from './feeds.ts';

const MAX_GRADIENT_NORM = 1;
/** The number of weights in one Adam run. A slice of this size stays in the CPU cache. */
const SLICE_SIZE = 2 ** 16;

/** AdamW on a vector of any length. */
function compileAdam(): Promise<Program<StatePart>> {
  const graph = new Graph();
  const [weights, mean, variance, gradient] = [...STATE_PARTS, 'gradient'].map((name) =>
    graph.input(`old ${name}`, 'float32', ['size']),
  );
  const clipped = multiply(gradient, graph.input('clip', 'float32', []));
  const next = buildAdamUpdate({ weights, mean, variance }, clipped, declareAdamInputs(graph), true);
  return Program.compile<StatePart>(next, { device: 'cpu', threads: 1 });
}

function addInPlace(total: Float32Array, part: Float32Array): void {
  for (let index = 0; index < part.length; index++) total[index] += part[index];
}

function sumSquares(values: Float32Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] * values[index];
  return total;
}

/**
 * Trains a graph that is too large for `Trainer`: gradients add up over several runs, and AdamW then updates the state in
 * place, a slice at a time. Only matrices decay. Rows of a table that a step does not use are not updated.
 */
class Accumulator {
  readonly #program: Program<string>;
  readonly #adam: Program<StatePart>;
  readonly #parameters: Map<string, Parameter>;
  readonly #totals: Weights = {};
  /** By table, the rows that have a gradient. */
  readonly #usedRows = new Map<string, Set<number>>();
  /** Mutated by each update. Weights that the graph does not train are passed through. */
  readonly #state: TrainerState;
  readonly #rule: UpdateRule;

  static async create(
    loss: Value,
    state: TrainerState,
    hardware: ProgramOptions,
    rule: UpdateRule,
  ): Promise<Accumulator> {
    const { parameters } = loss.graph;
    const values = [...parameters.values()].map(({ value }) => value);
    const gradientOutputs = buildGradients(loss, values).map((gradient, index) => [
      `gradient ${values[index].name}`,
      gradient,
    ]);
    const program = await Program.compile({ loss, ...Object.fromEntries(gradientOutputs) }, hardware);
    return new Accumulator(program, await compileAdam(), parameters, state, rule);
  }

  private constructor(
    program: Program<string>,
    adam: Program<StatePart>,
    parameters: Map<string, Parameter>,
    state: TrainerState,
    rule: UpdateRule,
  ) {
    this.#rule = rule;
    this.#program = program;
    this.#adam = adam;
    this.#parameters = parameters;
    this.#state = { ...state, mean: {}, variance: {} };
    for (const [name, { ids }] of parameters) {
      this.#totals[name] = new Float32Array(state.weights[name].length);
      this.#state.mean[name] = state.mean[name];
      this.#state.variance[name] = state.variance[name];
      if (ids) this.#usedRows.set(name, new Set());
    }
  }

  /** The current weights, for another program of the same model. */
  getWeightFeeds(): Feeds {
    const feeds = [...this.#parameters].map(([name, { shape }]) => [name, { data: this.#state.weights[name], shape }]);
    return Object.fromEntries(feeds);
  }

  /** Later steps do not change the weights of the result. They do change its moments, which are too large to copy. */
  async readState(): Promise<TrainerState> {
    const weights = { ...this.#state.weights };
    for (const name of this.#parameters.keys()) weights[name] = weights[name].slice();
    return { ...this.#state, weights };
  }

  /** Adds a part of a batch to the step's gradient, and returns its loss. */
  async accumulate(part: Record<string, Feed>, random: Random): Promise<number> {
    const feeds: Feeds = { ...part, ...this.getWeightFeeds() };
    const rowsByTable = new Map<string, number[]>();
    for (const [name, { shape, ids }] of this.#parameters) {
      if (!ids) continue;
      const { rows, localIds } = compactIds(part[ids]);
      feeds[ids] = localIds;
      feeds[name] = gatherTableRows(this.#state.weights[name], rows, shape[1]);
      rowsByTable.set(name, rows);
    }
    const results = await this.#program.run(feeds, random);
    for (const [name, { shape }] of this.#parameters) {
      const [total, gradient] = [this.#totals[name], results[`gradient ${name}`].data as Float32Array];
      if (!rowsByTable.has(name)) addInPlace(total, gradient);
      rowsByTable.get(name)?.forEach((row, position) => {
        addInPlace(total.subarray(row * shape[1]), gradient.subarray(position * shape[1], (position + 1) * shape[1]));
        this.#usedRows.get(name)!.add(row);
      });
    }
    return (results.loss.data as Float32Array)[0];
  }

  /** Applies the accumulated gradient. */
  async update(rate: number, weightDecay = 0): Promise<void> {
    const { maxGradientNorm = Infinity, getRateMultiplier } = this.#rule;
    const step = ++this.#state.steps;
    const norm = Math.sqrt(Object.values(this.#totals).reduce((total, gradient) => total + sumSquares(gradient), 0));
    const clip = { data: Float32Array.of(Math.min(1, maxGradientNorm / (norm + 1e-6))), shape: [] };
    for (const [name, { shape }] of this.#parameters) {
      const scalars = {
        clip,
        ...createAdamFeeds(step, rate * (getRateMultiplier?.(name) ?? 1), shape.length > 1 ? weightDecay : 0),
      };
      const arrays = [...STATE_PARTS.map((part) => this.#state[part][name]), this.#totals[name]];
      const usedRows = this.#usedRows.get(name);
      if (usedRows) {
        const rows = [...usedRows];
        const rowArrays = arrays.map((array) => gatherTableRows(array, rows, shape[1]).data as Float32Array);
        await this.#applyAdam(rowArrays, scalars);
        rowArrays.forEach((data, index) => scatterTableRows(arrays[index], rows, shape[1], data));
        usedRows.clear();
      } else await this.#applyAdam(arrays, scalars);
    }
  }

  /** `arrays` are the parts of the state, which are updated, and last the gradient, which is cleared. */
  async #applyAdam(arrays: Float32Array[], scalars: Feeds): Promise<void> {
    for (let start = 0; start < arrays[0].length; start += SLICE_SIZE) {
      const slices = arrays.map((array) => array.subarray(start, start + SLICE_SIZE));
      const feeds = [...STATE_PARTS, 'gradient'].map((name, index) => [
        `old ${name}`,
        { data: slices[index], shape: [slices[index].length] },
      ]);
      const next = await this.#adam.run({ ...scalars, ...Object.fromEntries(feeds) });
      STATE_PARTS.forEach((part, index) => slices[index].set(next[part].data as Float32Array));
      slices.at(-1)!.fill(0);
    }
  }

  async release(): Promise<void> {
    await this.#program.release();
    await this.#adam.release();
  }
}

/** Creates an `Accumulator`, or a `ResidentTrainer` if the device supports one. It takes ownership of `state`. */
export function createAccumulator(
  loss: Value,
  state: TrainerState,
  hardware: ProgramOptions,
  getRateMultiplier?: UpdateRule['getRateMultiplier'],
): Promise<Accumulator | ResidentTrainer> {
  const rule = { maxGradientNorm: MAX_GRADIENT_NORM, tableMomentum: true, getRateMultiplier };
  return (supportsResidentTensors(hardware.device) ? ResidentTrainer : Accumulator).create(loss, state, hardware, rule);
}
