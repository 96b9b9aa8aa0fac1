// The graphs that `ResidentTrainer` runs around a model's own. They read and write only tensors that are on the device.
import { declareAdamInputs, type AdamState, buildAdamUpdate, updateTableRows } from './adam.ts';
import { add, divide, multiply, sqrt } from './arithmetic.ts';
import { Graph, type Parameter, countElements, type Value } from './graph.ts';
import { concat, gather, reduce, reshape, slice, sum } from './shapes.ts';
import { getStateName, type StatePart, STATE_PARTS } from './trainer.ts';

/** 64 MB of float32, which is half of the smallest limit that WebGPU allows on a buffer binding. */
const MAX_PACK_SIZE = 2 ** 24;
/** A reduction to one number runs in a single workgroup, so a pack is first reduced in rows of this length. */
const PACK_ROW_SIZE = 1024;

export interface UpdateRule {
  /** A step's gradient is scaled down to this norm. */
  maxGradientNorm?: number;
  /** Multiplies the learning rate of one parameter. */
  getRateMultiplier?: (name: string) => number;
  /** Whether table rows take full AdamW steps, as in `Accumulator`, and not the steps of `Trainer`. */
  tableMomentum?: boolean;
}

/** Dense parameters that share their hyperparameters, as one vector. Adam then takes a few dispatches for all of them. */
export interface Pack {
  name: string;
  members: { name: string; shape: number[]; offset: number }[];
  /** With the zeros that pad it to whole rows. */
  size: number;
  rateMultiplier: number;
  decays: boolean;
}

export interface ResidentTable extends Parameter {
  name: string;
  ids: string;
  /** The parts of the optimiser's state that its rule updates. */
  parts: StatePart[];
  rateMultiplier: number;
}

export interface StateLayout {
  packs: Pack[];
  tables: ResidentTable[];
}

export const getGradientName = (name: string): string => `${name} gradient`;
export const getRowsName = (table: string): string => `${table} row indices`;
export const NEXT_PREFIX = 'next ';

export function planStateLayout(parameters: Map<string, Parameter>, rule: UpdateRule): StateLayout {
  const packs: Pack[] = [];
  const tables: ResidentTable[] = [];
  for (const [name, parameter] of parameters) {
    const { shape, ids, descent } = parameter;
    const rateMultiplier = rule.getRateMultiplier?.(name) ?? 1;
    if (ids) {
      const sparseParts: StatePart[] = descent ? ['weights'] : ['weights', 'variance'];
      tables.push({
        ...parameter,
        name,
        ids,
        rateMultiplier,
        parts: rule.tableMomentum ? [...STATE_PARTS] : sparseParts,
      });
      continue;
    }
    const [size, decays] = [countElements(shape), shape.length > 1];
    let pack = packs.findLast((other) => other.rateMultiplier === rateMultiplier && other.decays === decays);
    if (!pack || pack.size + size > MAX_PACK_SIZE) {
      packs.push((pack = { name: `pack ${packs.length}`, members: [], size: 0, rateMultiplier, decays }));
    }
    pack.members.push({ name, shape, offset: pack.size });
    pack.size += size;
  }
  for (const pack of packs) pack.size = Math.ceil(pack.size / PACK_ROW_SIZE) * PACK_ROW_SIZE;
  return { packs, tables };
}

/** Joins `values`, one for each member of `pack`, into a vector of the pack's size. */
export function joinPack(pack: Pack, values: Value[]): Value {
  const vectors = values.map((value, index) => reshape(value, [countElements(pack.members[index].shape)]));
  const paddingSize = pack.size - pack.members.reduce((total, { shape }) => total + countElements(shape), 0);
  const { graph } = values[0];
  const padding = graph.constant(`zeros ${paddingSize}`, 'float32', [paddingSize], new Float32Array(paddingSize));
  return concat(paddingSize ? [...vectors, padding] : vectors, 0);
}

function declareTable(graph: Graph, { name, shape }: ResidentTable, part: StatePart): Value {
  return graph.input(getStateName(name, part), 'float32', [shape[0] + 1, shape[1]]);
}

/** For each table, `next NAME` is the rows that the batch reads. */
export function buildRowGather(tables: ResidentTable[]): Record<string, Value> {
  const graph = new Graph();
  return Object.fromEntries(
    tables.map((table) => {
      const rows = graph.input(getRowsName(table.name), 'int32', [`${table.name} rows`]);
      return [NEXT_PREFIX + table.name, gather(declareTable(graph, table, 'weights'), rows)];
    }),
  );
}

/** Adds a gradient to the step's total. A table's total is first padded, since later runs of a step read more rows. */
export function buildGradientSum(): Record<'sum', Value> {
  const graph = new Graph();
  const gradient = graph.input('gradient', 'float32', ['size']);
  const operands = [graph.input('total', 'float32', ['total size']), graph.input('padding', 'int64', [2])];
  return { sum: add(graph.node('Pad', operands, gradient.shape), gradient) };
}

function buildClipFactor(gradientMatrices: Value[], maxNorm: number): Value {
  const squares = gradientMatrices.map((matrix) => sum(reduce('ReduceSumSquare', matrix, [1])));
  const ratio = reshape(divide(maxNorm, add(sqrt(squares.reduce(add)), 1e-6)), []);
  return ratio.graph.node('Min', [ratio, ratio.graph.scalar(1)], []);
}

/** One optimiser step. Each state input has an output named `next NAME`. */
export function buildUpdate({ packs, tables }: StateLayout, rule: UpdateRule): Record<string, Value> {
  const graph = new Graph();
  const outputs: Record<string, Value> = {};
  const scalarsByMultiplier = new Map<number, ReturnType<typeof declareAdamInputs>>();
  const getScalars = ({ rateMultiplier }: Pack | ResidentTable): ReturnType<typeof declareAdamInputs> =>
    scalarsByMultiplier.getOrInsertComputed(rateMultiplier, () => declareAdamInputs(graph, rateMultiplier));

  const packGradients = packs.map(({ name, size }) => graph.input(getGradientName(name), 'float32', [size]));
  const tableRows = tables.map(({ name }) => graph.input(getRowsName(name), 'int32', [`${name} rows`]));
  const tableGradients = tables.map(({ name, shape }) =>
    reshape(graph.input(getGradientName(name), 'float32', [`${name} size`]), [`${name} rows`, shape[1]]),
  );
  const packMatrices = packGradients.map((gradient, index) =>
    reshape(gradient, [packs[index].size / PACK_ROW_SIZE, PACK_ROW_SIZE]),
  );
  const clipFactor =
    rule.maxGradientNorm && buildClipFactor([...packMatrices, ...tableGradients], rule.maxGradientNorm);
  const clipGradient = (gradient: Value): Value => (clipFactor ? multiply(gradient, clipFactor) : gradient);

  packs.forEach((pack, index) => {
    const weights = joinPack(
      pack,
      pack.members.map(({ name, shape }) => graph.input(name, 'float32', shape)),
    );
    const [mean, variance] = STATE_PARTS.slice(1).map((part) =>
      graph.input(getStateName(pack.name, part), 'float32', [pack.size]),
    );
    const gradient = clipGradient(packGradients[index]);
    const next = buildAdamUpdate({ weights, mean, variance }, gradient, getScalars(pack), pack.decays);
    outputs[NEXT_PREFIX + mean.name] = next.mean;
    outputs[NEXT_PREFIX + variance.name] = next.variance;
    for (const { name, shape, offset } of pack.members) {
      outputs[NEXT_PREFIX + name] = reshape(slice(next.weights, 0, offset, offset + countElements(shape)), shape);
    }
  });

  tables.forEach((table, index) => {
    const [rows, gradient, scalars] = [tableRows[index], clipGradient(tableGradients[index]), getScalars(table)];
    const inputs = table.parts.map((part) => declareTable(graph, table, part));
    const state = Object.fromEntries(table.parts.map((part, position) => [part, gather(inputs[position], rows)]));
    const next: Partial<AdamState<Value>> = rule.tableMomentum
      ? buildAdamUpdate(state as AdamState<Value>, gradient, scalars, true)
      : updateTableRows(state as AdamState<Value>, gradient, scalars, table.descent);
    const targets = graph.input(`${getRowsName(table.name)} int64`, 'int64', [...rows.shape, 1]);
    inputs.forEach((input, position) => {
      outputs[NEXT_PREFIX + input.name] = graph.node(
        'ScatterND',
        [input, targets, next[table.parts[position]]!],
        input.shape,
      );
    });
  });
  return outputs;
}
