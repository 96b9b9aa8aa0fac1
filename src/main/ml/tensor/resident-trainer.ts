import type { Tensor } from 'onnxruntime-node';
import type { Random } from '../../../shared/random.ts';
import { createAdamFeeds } from './adam.ts';
import { buildGradients } from './gradients.ts';
import { countElements, type Value, type Weights } from './graph.ts';
import { roundUpLength } from './padding.ts';
import { copyTensors, Program, type ProgramOptions } from './program.ts';
import {
  buildGradientSum,
  buildRowGather,
  buildUpdate,
  getGradientName,
  getRowsName,
  joinPack,
  NEXT_PREFIX,
  planStateLayout,
  type StateLayout,
  type ResidentTable,
  type UpdateRule,
} from './resident-update.ts';
import { compactIds } from './rows.ts';
import { reshape } from './shapes.ts';
import { getStateName, type StatePart, STATE_PARTS, type StepOptions, type TrainerState } from './trainer.ts';
import type { Feed, Feeds, TensorCopy } from './feeds.ts';

interface Programs {
  /** Absent for a model without tables. */
  gatherRows?: Program<string>;
  computeGradients: Program<string>;
  sumGradients: Program<'sum'>;
  update: Program<string>;
}

/** Where one parameter's array of `TrainerState` lies in a state tensor. */
interface Segment {
  parameter: string;
  part: StatePart;
  offset: number;
}

/** By the name of each state tensor, its shape and its contents. */
function listStateTensors({ packs, tables }: StateLayout): Map<string, { shape: number[]; segments: Segment[] }> {
  const tensors: ReturnType<typeof listStateTensors> = new Map();
  const addUnpacked = (parameter: string, part: StatePart, shape: number[]): unknown =>
    tensors.set(getStateName(parameter, part), { shape, segments: [{ parameter, part, offset: 0 }] });
  for (const { name, size, members } of packs) {
    for (const member of members) addUnpacked(member.name, 'weights', member.shape);
    for (const part of STATE_PARTS.slice(1)) {
      const segments = members.map(({ name: parameter, offset }) => ({ parameter, part, offset }));
      tensors.set(getStateName(name, part), { shape: [size], segments });
    }
  }
  // The extra row is the target of the indices that pad a step's rows.
  for (const { name, shape, parts } of tables)
    for (const part of parts) addUnpacked(name, part, [shape[0] + 1, shape[1]]);
  return tensors;
}

function buildPackedGradients(loss: Value, { packs, tables }: StateLayout): Record<string, Value> {
  const values = [...loss.graph.parameters.values()].map(({ value }) => value);
  const byName = new Map(buildGradients(loss, values).map((gradient, index) => [values[index].name, gradient]));
  const outputs: Record<string, Value> = {};
  for (const pack of packs) {
    const members = pack.members.map(({ name }) => byName.get(name)!);
    outputs[getGradientName(pack.name)] = joinPack(pack, members);
  }
  for (const { name } of tables) outputs[getGradientName(name)] = reshape(byName.get(name)!, [`${name} size`]);
  return outputs;
}

function disposeAll(tensors: Record<string, Tensor>): void {
  for (const tensor of Object.values(tensors)) tensor.dispose();
}

/**
 * Takes the steps of `Trainer` or of `Accumulator` with the weights, the gradients and Adam's moments on the device. A step
 * uploads its batch and a few scalars, and reads back the loss.
 */
export class ResidentTrainer {
  readonly #programs: Programs;
  readonly #releaseUpload: () => Promise<void>;
  readonly #layout: StateLayout;
  readonly #options: ProgramOptions;
  /** The state at the start. It supplies the weights that the graph does not train. */
  readonly #initialState: TrainerState;
  #stepCount: number;
  #stateTensors: Record<string, Tensor>;
  #gradientTotals: Record<string, Tensor> = {};
  /** By table, the position of each row that this step has read so far. */
  readonly #rowPositions = new Map<ResidentTable, Map<number, number>>();

  static async create(
    loss: Value,
    state: TrainerState,
    options: ProgramOptions,
    rule: UpdateRule = {},
  ): Promise<ResidentTrainer> {
    const layout = planStateLayout(loss.graph.parameters, rule);
    const compile = <Name extends string>(outputs: Record<Name, Value>): Promise<Program<Name>> =>
      Program.compile(outputs, { ...options, resident: Object.keys(outputs).filter((name) => name !== 'loss') });
    const programs = {
      gatherRows: layout.tables.length ? await compile(buildRowGather(layout.tables)) : undefined,
      computeGradients: await compile({ loss, ...buildPackedGradients(loss, layout) }),
      sumGradients: await compile(buildGradientSum()),
      update: await compile(buildUpdate(layout, rule)),
    };
    const trainedNames = [...loss.graph.parameters.keys()];
    const [mean, variance] = [state.mean, state.variance].map((moments) =>
      Object.fromEntries(trainedNames.map((name) => [name, moments[name]])),
    );
    const feeds: Feeds = {};
    for (const [name, { shape, segments }] of listStateTensors(layout)) {
      const data = new Float32Array(countElements(shape));
      for (const { parameter, part, offset } of segments) data.set(state[part][parameter], offset);
      feeds[name] = { data, shape };
    }
    const upload = await copyTensors(feeds, options, 'device');
    return new ResidentTrainer(programs, upload, layout, options, { ...state, mean, variance });
  }

  private constructor(
    programs: Programs,
    upload: TensorCopy,
    layout: StateLayout,
    options: ProgramOptions,
    state: TrainerState,
  ) {
    this.#releaseUpload = upload.release;
    this.#stateTensors = upload.tensors;
    this.#programs = programs;
    this.#layout = layout;
    this.#options = options;
    this.#initialState = state;
    this.#stepCount = state.steps;
    for (const table of layout.tables) this.#rowPositions.set(table, new Map());
  }

  /** The current weights, for another program of the same model. They are valid until the next update. */
  getWeightFeeds(): Feeds {
    return this.#stateTensors;
  }

  #createRowFeeds(): Feeds {
    const feeds: Feeds = {};
    for (const [{ name, shape }, positions] of this.#rowPositions) {
      const rows = new Int32Array(roundUpLength(positions.size)).fill(shape[0]);
      rows.set([...positions.keys()]);
      feeds[getRowsName(name)] = { data: rows, shape: [rows.length] };
      feeds[`${getRowsName(name)} int64`] = { data: BigInt64Array.from(rows, BigInt), shape: [rows.length, 1] };
    }
    return feeds;
  }

  /** Adds the gradient of a part of a batch to the step's total, and returns that part's loss. */
  async accumulate(batch: Record<string, Feed>, random: Random): Promise<number> {
    const { gatherRows, computeGradients } = this.#programs;
    const feeds: Feeds = { ...this.#stateTensors, ...batch };
    for (const [{ ids }, positions] of this.#rowPositions) feeds[ids] = compactIds(batch[ids], positions).localIds;
    const tableRows = (await gatherRows?.run({ ...this.#stateTensors, ...this.#createRowFeeds() })) ?? {};
    for (const { name } of this.#layout.tables) feeds[name] = tableRows[NEXT_PREFIX + name];

    const { loss, ...newGradients } = await computeGradients.run(feeds, random);
    disposeAll(tableRows);
    for (const [name, gradient] of Object.entries(newGradients)) {
      const total = this.#gradientTotals[name];
      this.#gradientTotals[name] = total ? await this.#sumGradients(total, gradient) : gradient;
    }
    return (loss.data as Float32Array)[0];
  }

  async #sumGradients(total: Tensor, gradient: Tensor): Promise<Tensor> {
    const padding = { data: BigInt64Array.of(0n, BigInt(gradient.size - total.size)), shape: [2] };
    const { sum } = await this.#programs.sumGradients.run({ total, gradient, padding });
    disposeAll({ total, gradient });
    return sum;
  }

  /** Applies the accumulated gradient. It returns once the work is queued, without waiting for the device. */
  async update(rate: number, weightDecay = 0): Promise<void> {
    const { packs, tables } = this.#layout;
    const feeds: Feeds = { ...this.#stateTensors, ...this.#gradientTotals, ...this.#createRowFeeds() };
    this.#stepCount++;
    for (const multiplier of new Set([...packs, ...tables].map(({ rateMultiplier }) => rateMultiplier))) {
      Object.assign(feeds, createAdamFeeds(this.#stepCount, rate, weightDecay, multiplier));
    }
    const results = await this.#programs.update.run(feeds);
    disposeAll({ ...this.#stateTensors, ...this.#gradientTotals });
    this.#stateTensors = Object.fromEntries(
      Object.keys(this.#stateTensors).map((name) => [name, results[NEXT_PREFIX + name]]),
    );
    this.#gradientTotals = {};
    for (const positions of this.#rowPositions.values()) positions.clear();
  }

  /** Returns the batch's loss before the update. */
  async step(batch: Record<string, Feed>, { rate, weightDecay, random }: StepOptions): Promise<number> {
    const loss = await this.accumulate(batch, random);
    await this.update(rate, weightDecay);
    return loss;
  }

  /** Downloads the state. Later steps do not change the result. */
  async readState(): Promise<TrainerState> {
    const { tensors, release } = await copyTensors(this.#stateTensors, this.#options, 'host');
    await release();
    const [weights, mean, variance] = STATE_PARTS.map((part): Weights => ({ ...this.#initialState[part] }));
    const state = { weights, mean, variance, steps: this.#stepCount };
    for (const [name, { segments }] of listStateTensors(this.#layout)) {
      for (const { parameter, part, offset } of segments) {
        const end = offset + state[part][parameter].length;
        state[part][parameter] = (tensors[name].data as Float32Array).slice(offset, end);
      }
    }
    return state;
  }

  async release(): Promise<void> {
    disposeAll({ ...this.#stateTensors, ...this.#gradientTotals });
    for (const program of Object.values(this.#programs)) await program?.release();
    await this.#releaseUpload();
  }
}
