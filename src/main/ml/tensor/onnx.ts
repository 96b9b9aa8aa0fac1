// Writes the few parts of onnx.proto that a graph needs. The field numbers are that file's.
import protobuf from 'protobufjs/minimal.js';

export const dataTypes = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, bool: 9 } as const;
export type DataType = keyof typeof dataTypes;
export type Data = Float32Array | Uint8Array | Int8Array | Int32Array | BigInt64Array;

/** A size, or the name of one that is known only when the graph runs. */
export type Dim = number | string;

/** A plain number is an integer attribute. */
export type Attribute = number | number[] | string | { float: number } | Model;

export interface Declaration {
  name: string;
  type: DataType;
  shape: Dim[];
}

export interface Node {
  operator: string;
  inputs: string[];
  outputs: string[];
  attributes: Record<string, Attribute>;
}

export interface Model {
  nodes: Node[];
  inputs: Declaration[];
  outputs: Declaration[];
  constants: (Declaration & { data: Data })[];
}

const IR_VERSION = 9;
const OPERATOR_SET = 20;

export function encodeModel(model: Model): Uint8Array {
  const writer = protobuf.Writer.create();
  const writeInteger = (field: number, value: number): unknown => writer.uint32(field << 3).int64(value);
  const writeString = (field: number, value: string): unknown => writer.uint32((field << 3) | 2).string(value);
  const writeMessage = (field: number, write: () => unknown): void => {
    writer.uint32((field << 3) | 2).fork();
    write();
    writer.ldelim();
  };

  const writeAttribute = (name: string, value: Attribute): void => {
    writeString(1, name);
    if (typeof value === 'number') writeInteger(3, value);
    else if (typeof value === 'string') writeString(4, value);
    else if (Array.isArray(value)) value.forEach((item) => writeInteger(8, item));
    else if ('nodes' in value) writeMessage(6, () => writeGraph(value));
    else writer.uint32((2 << 3) | 5).float(value.float);
    const getCompositeType = (composite: object): number =>
      Array.isArray(composite) ? 7 : 'nodes' in composite ? 5 : 1;
    writeInteger(20, typeof value === 'number' ? 2 : typeof value === 'string' ? 3 : getCompositeType(value));
  };
  const writeNode = ({ operator, inputs, outputs, attributes }: Node): void => {
    for (const name of inputs) writeString(1, name);
    for (const name of outputs) writeString(2, name);
    // ONNX Runtime's own operators are written as `com.microsoft/Name`.
    const [name, domain] = operator.split('/').reverse();
    writeString(4, name);
    for (const [key, value] of Object.entries(attributes)) writeMessage(5, () => writeAttribute(key, value));
    if (domain) writeString(7, domain);
  };
  const writeDeclaration = ({ name, type, shape }: Declaration): void => {
    const writeDim = (size: Dim): unknown => (typeof size === 'number' ? writeInteger(1, size) : writeString(2, size));
    writeString(1, name);
    writeMessage(2, () =>
      writeMessage(1, () => {
        writeInteger(1, dataTypes[type]);
        writeMessage(2, () => shape.forEach((size) => writeMessage(1, () => writeDim(size))));
      }),
    );
  };
  const writeConstant = ({ name, type, shape, data }: Model['constants'][number]): void => {
    for (const size of shape) writeInteger(1, Number(size));
    writeInteger(2, dataTypes[type]);
    writeString(8, name);
    writer.uint32((9 << 3) | 2).bytes(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  };
  const writeGraph = ({ nodes, inputs, outputs, constants }: Model): void => {
    for (const item of nodes) writeMessage(1, () => writeNode(item));
    writeString(2, 'model');
    for (const item of constants) writeMessage(5, () => writeConstant(item));
    for (const item of inputs) writeMessage(11, () => writeDeclaration(item));
    for (const item of outputs) writeMessage(12, () => writeDeclaration(item));
  };

  writeInteger(1, IR_VERSION);
  writeString(2, 'Assay');
  writeMessage(7, () => writeGraph(model));
  writeMessage(8, () => writeInteger(2, OPERATOR_SET));
  if (model.nodes.some(({ operator }) => operator.startsWith('com.microsoft/'))) {
    writeMessage(8, () => [writeString(1, 'com.microsoft'), writeInteger(2, 1)]);
  }
  return writer.finish();
}
