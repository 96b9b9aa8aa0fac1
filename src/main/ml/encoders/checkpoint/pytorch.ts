import type { FileHandle } from 'node:fs/promises';
import pickle from 'pickleparser';
import yauzl from 'yauzl';
import { UserError } from '../../../../shared/errors.ts';
import { countElements } from '../../tensor/graph.ts';
import { readBytes, type StoredTensor, toFloats } from './stored.ts';

/** A flat array, of which tensors are views. */
interface Storage {
  type: string;
  bytes: number;
  /** Its byte offset in the file, which is known only after the pickle has been parsed. */
  position: number;
}

/** The pickled magic number and protocol version that open a file from before PyTorch 1.6. */
const LEGACY_MAGIC = Buffer.from('80028a0a6cfc9c46f9206aa850192e80024de9032e', 'hex');
/** BERT-large's pickle takes 100 kB. */
const MAX_PICKLE_BYTES = 2 ** 23;
const STORAGES = new Map<string, [type: string, width: number]>([
  ['torch.FloatStorage', ['F32', 4]],
  ['torch.HalfStorage', ['F16', 2]],
  ['torch.BFloat16Storage', ['BF16', 2]],
  ['torch.DoubleStorage', ['F64', 8]],
  ['torch.LongStorage', ['I64', 8]],
  ['torch.IntStorage', ['I32', 4]],
  ['torch.CharStorage', ['I8', 1]],
  ['torch.ByteStorage', ['U8', 1]],
  ['torch.BoolStorage', ['BOOL', 1]],
]);

/** Reads what `torch.save` wrote of a state dict, as a ZIP archive or in the older form. */
export async function readPytorchTensors(file: FileHandle): Promise<Map<string, StoredTensor>> {
  const storages = new Map<string, Storage>();
  const parser = createStateDictParser(file, storages);
  const legacy = LEGACY_MAGIC.equals(Buffer.from(await readBytes(file, 0, LEGACY_MAGIC.length)));
  return (legacy ? readLegacy : readZip)(file, parser, storages);
}

type Reader = (
  file: FileHandle,
  parser: pickle.Parser,
  storages: Map<string, Storage>,
) => Promise<Map<string, StoredTensor>>;

/** Pickles of the saving system, the state dict and the storages' keys; then each storage after its length. */
const readLegacy: Reader = async (file, parser, storages) => {
  const head = await readBytes(file, 0, Math.min(MAX_PICKLE_BYTES, (await file.stat()).size));
  const reader = new pickle.BufferReader(new Uint8Array(head));
  reader.skip(LEGACY_MAGIC.length);
  parser.read(reader);
  const tensors = parser.read<Map<string, StoredTensor>>(reader);
  const keys = parser.read<string[]>(reader);
  let end = reader.position;
  for (const storage of keys.map((key) => storages.get(key)!)) {
    storage.position = end + 8;
    end = storage.position + storage.bytes;
  }
  await readBytes(file, end, 0);
  return tensors;
};

/** Reads an archive of one directory that holds `data.pkl` and a `data/KEY` for each storage, all uncompressed. */
const readZip: Reader = async (file, parser, storages) => {
  const zip = await yauzl.fromFdPromise(file.fd, { autoClose: false });
  const members = new Map<string, { position: number; bytes: number }>();
  for (const entry of await Array.fromAsync(zip.eachEntry())) {
    if (entry.isCompressed()) throw new UserError('its weights are a compressed archive. Unpack it, and add that.');
    const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    members.set(entry.fileName.replace(/^[^/]*\//, ''), { position: fileDataStart, bytes: entry.uncompressedSize });
  }
  const { position, bytes } = members.get('data.pkl')!;
  const pickled = await readBytes(file, position, Math.min(bytes, MAX_PICKLE_BYTES));
  const tensors = parser.parse<Map<string, StoredTensor>>(new Uint8Array(pickled));
  for (const [key, storage] of storages) Object.assign(storage, members.get(`data/${key}`));
  return tensors;
};

/**
 * A pickle can name arbitrary functions to call. This parser resolves only three constructors of plain data and the
 * storage types, and throws on any other name.
 */
function createStateDictParser(file: FileHandle, storages: Map<string, Storage>): pickle.Parser {
  const createTensor = (storage: Storage, offset: number, shape: number[], strides: number[]): StoredTensor => ({
    shape,
    read: async () =>
      materialiseView(
        toFloats(storage.type, await readBytes(file, storage.position, storage.bytes)),
        offset,
        shape,
        strides,
      ),
  });
  return new pickle.Parser({
    unpicklingTypeOfDictionary: 'Map',
    nameResolver: {
      resolve(module, name) {
        const path = `${module}.${name}`;
        if (path === 'collections.OrderedDict') return (entries) => new Map(entries);
        if (path === 'torch._utils._rebuild_tensor_v2') return createTensor;
        if (path === 'torch._utils._rebuild_parameter') return (data) => data;
        if (STORAGES.has(path)) return () => STORAGES.get(path)!.slice();
        throw new UserError(
          `its weights file holds more than weights: it asks for ${path.slice(0, 80)}. Assay runs no code from a model. ` +
            'Use a copy in safetensors form.',
        );
      },
    },
    persistentResolver: {
      resolve(id) {
        const [, kind, key, , count] = id as unknown as [string, () => [string, number], string, string, number];
        const [type, width] = kind();
        if (!storages.has(key)) storages.set(key, { type, bytes: count * width, position: Infinity });
        return storages.get(key);
      },
    },
  });
}

/** In row order. Weights that were converted from TensorFlow are often stored transposed. */
function materialiseView(storage: Float32Array, offset: number, shape: number[], strides: number[]): Float32Array {
  const [rows, columns] = shape.length === 1 ? [1, ...shape] : shape;
  const [rowStride, columnStride] = shape.length === 1 ? [columns, ...strides] : strides;
  const last = offset + (rows - 1) * rowStride + (columns - 1) * columnStride;
  if (!(Math.min(offset, rowStride, columnStride) >= 0 && last < storage.length))
    throw new RangeError('A view is out of bounds.');
  if (columnStride === 1 && rowStride === columns && storage.length === countElements(shape)) return storage;
  const data = new Float32Array(rows * columns);
  for (let row = 0, index = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      data[index++] = storage[offset + row * rowStride + column * columnStride];
  }
  return data;
}
