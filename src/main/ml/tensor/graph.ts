import type { Random } from '../../../shared/random.ts';
import {
  type Attribute,
  type Data,
  type DataType,
  type Declaration,
  type Dim,
  encodeModel,
  type Model,
  type Node,
} from './onnx.ts';
import type { QuantisationPlan } from './quantisation-plan.ts';

/** A tensor that a graph will compute. */
export interface Value extends Declaration {
  graph: Graph;
  /** Each input of this value, with the function that maps this value's gradient to that input's contribution. */
  sources: [Value, (gradient: Value) => Value][];
}

export type Weights = Record<string, Float32Array>;
export type Initialiser = (count: number, random: Random) => Float32Array;

export interface Parameter {
  value: Value;
  /** The full shape, even if `value` holds only the rows that a batch uses. */
  shape: number[];
  initialise: Initialiser;
  /** For an embedding table: the input whose ids pick its rows. */
  ids?: string;
  /**
   * If set, a table's rows are updated by SGD at this multiple of the learning rate. Adam normalises the gradient's
   * magnitude, which on little data amplifies the noise in a rare word's row.
   */
  descent?: number;
}

/** `pool`, `start` and `end` name the inputs that `DropoutNoise` fills at each run. */
interface DropoutMask extends Record<'pool' | 'start' | 'end', string> {
  shape: Dim[];
  rate: number;
}

export function countElements(shape: number[]): number {
  return shape.reduce((size, dim) => size * dim, 1);
}

/** Collects nodes as a model's function runs, and writes them as ONNX. */
export class Graph {
  /** Whether dropout is on. */
  readonly training: boolean;
  /** Parameters that are fed at each run, and so can be trained. */
  readonly parameters = new Map<string, Parameter>();
  readonly dropoutMasks: DropoutMask[] = [];
  /** Weights that are built into the graph, where ONNX Runtime can pack them. */
  readonly fixed: Weights;
  /** The input of each dense layer, in creation order. */
  readonly denseInputs: Value[] = [];
  /** Indexed like `denseInputs`. A fixed dense layer that has an entry is quantised to int8. */
  readonly int8: QuantisationPlan[];
  readonly inputs: Value[] = [];
  readonly #nodes: Node[] = [];
  readonly #constants = new Map<string, Value & { data: Data }>();
  #count = 0;

  constructor({ training = false, fixed = {}, int8 = [] }: Partial<Pick<Graph, 'training' | 'fixed' | 'int8'>> = {}) {
    this.training = training;
    this.fixed = fixed;
    this.int8 = int8;
  }

  input(name: string, type: DataType, shape: Dim[]): Value {
    this.inputs.push({ graph: this, name, type, shape, sources: [] });
    return this.inputs.at(-1)!;
  }

  /** Differs at each run. An element is 0 with probability `rate`, and otherwise 1 / (1 - rate). */
  dropoutMask(shape: Dim[], rate: number): Value {
    const poolName = `noise pool ${rate}`;
    const pool = this.inputs.find(({ name }) => name === poolName) ?? this.input(poolName, 'float32', [poolName]);
    const maskName = `noise ${this.dropoutMasks.length}`;
    const [start, end] = ['start', 'end'].map((bound) => this.input(`${maskName} ${bound}`, 'int64', [1]));
    this.dropoutMasks.push({ shape, rate, pool: poolName, start: start.name, end: end.name });
    return this.node('Reshape', [this.node('Slice', [pool, start, end], [maskName]), this.shapeTensor(shape)], shape);
  }

  /**
   * Declares a parameter, or returns the existing one named `name`. With `ids`, the name of an input, it is a table
   * that is fed only the rows which that input uses, so that the cost of a step is independent of the vocabulary size.
   */
  parameter(name: string, shape: number[], initialise: Initialiser, ids?: string, descent?: number): Value {
    if (Object.hasOwn(this.fixed, name)) return this.constant(name, 'float32', shape, this.fixed[name]);
    if (!this.parameters.has(name)) {
      const value = this.input(name, 'float32', ids ? [`${name} rows`, ...shape.slice(1)] : shape);
      this.parameters.set(name, { value, shape, initialise, ids, descent });
    }
    return this.parameters.get(name)!.value;
  }

  constant(name: string, type: DataType, shape: number[], data: Data): Value {
    return this.#constants.getOrInsertComputed(name, () => ({ graph: this, name, type, shape, sources: [], data }));
  }

  scalar(value: number): Value {
    return this.constant(`float ${value}`, 'float32', [], Float32Array.of(value));
  }

  integers(values: number[]): Value {
    return this.constant(`integers ${values}`, 'int64', [values.length], BigInt64Array.from(values, BigInt));
  }

  /** Returns `shape` as a tensor. A named dimension that no input has becomes -1, which Reshape infers. */
  shapeTensor(shape: Dim[]): Value {
    if (shape.every((dim) => typeof dim === 'number')) return this.integers(shape);
    const sizes = shape.map((dim) => {
      const sourceInput = this.inputs.find((input) => input.shape.includes(dim));
      if (typeof dim === 'number' || !sourceInput) return this.integers([typeof dim === 'number' ? dim : -1]);
      const start = sourceInput.shape.indexOf(dim);
      return this.node('Shape', [sourceInput], [1], { start, end: start + 1 }, 'int64');
    });
    return this.node('Concat', sizes, [shape.length], { axis: 0 }, 'int64');
  }

  node(operator: string, inputs: Value[], shape: Dim[], attributes: Node['attributes'] = {}, type?: DataType): Value {
    return this.nodes(operator, inputs, [{ shape, type: type ?? inputs[0].type }], attributes)[0];
  }

  /** An operator with several outputs. */
  nodes(
    operator: string,
    inputs: Value[],
    outputs: Omit<Declaration, 'name'>[],
    attributes: Record<string, Attribute> = {},
  ): Value[] {
    const values = outputs.map((output) => ({ ...output, graph: this, name: `#${this.#count++}`, sources: [] }));
    const getNames = (list: Value[]): string[] => list.map(({ name }) => name);
    this.#nodes.push({ operator, inputs: getNames(inputs), outputs: getNames(values), attributes });
    return values;
  }

  /**
   * Replaces the inputs `parts` with consecutive slices of one new input, which is cheaper to feed than many small
   * ones.
   */
  pack(name: string, parts: Value[]): Value {
    const sizes = parts.map(({ shape }) => countElements(shape as number[]));
    const packed = this.input(name, 'float32', [sizes.reduce((total, size) => total + size)]);
    const existingNodes = this.#nodes.splice(0);
    const flat = sizes.map((size) => ({ type: packed.type, shape: [size] }));
    this.nodes('Split', [packed, this.integers(sizes)], flat).forEach((chunk, index) => {
      this.node('Reshape', [chunk, this.shapeTensor(parts[index].shape)], parts[index].shape);
      this.#nodes.at(-1)!.outputs = [parts[index].name];
      this.inputs.splice(this.inputs.indexOf(parts[index]), 1);
    });
    for (const node of existingNodes) this.#nodes.push(node);
    return packed;
  }

  /** Returns the ONNX model that computes `outputs`, without unreachable nodes, inputs and constants. */
  toModel(outputs: Record<string, Value>): Model {
    const nodes: Node[] = Object.entries(outputs).map(([name, value]) => ({
      operator: 'Identity',
      inputs: [value.name],
      outputs: [name],
      attributes: {},
    }));
    const reachable = new Set(nodes.flatMap((node) => node.inputs));
    for (const node of this.#nodes.toReversed()) {
      if (!node.outputs.some((name) => reachable.has(name))) continue;
      nodes.push(node);
      for (const name of node.inputs) reachable.add(name);
    }
    return {
      nodes: nodes.reverse(),
      inputs: this.inputs.filter(({ name }) => reachable.has(name)),
      outputs: Object.entries(outputs).map(([name, { type, shape }]) => ({ name, type, shape })),
      constants: [...this.#constants.values()].filter(({ name }) => reachable.has(name)),
    };
  }

  encode(outputs: Record<string, Value>): Uint8Array {
    return encodeModel(this.toModel(outputs));
  }
}

/** Registers the inputs of `value` and their backward functions, and returns `value`. */
export function attachBackward(value: Value, ...sources: Value['sources']): Value {
  value.sources = sources;
  return value;
}
