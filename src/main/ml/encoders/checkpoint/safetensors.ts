import type { FileHandle } from 'node:fs/promises';
import { countElements } from '../../tensor/graph.ts';
import { readBytes, type StoredTensor, toFloats } from './stored.ts';

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

/** The file is the length of a JSON header, that header, and then the tensors' bytes. */
export async function readSafetensors(file: FileHandle): Promise<Map<string, StoredTensor>> {
  const length = Number(new BigUint64Array(await readBytes(file, 0, 8))[0]);
  const { __metadata__, ...header }: Header = JSON.parse(new TextDecoder().decode(await readBytes(file, 8, length)));
  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(header)) {
    const [start, end] = data_offsets.map((offset) => 8 + length + offset);
    // Also rejects a file that is truncated inside a tensor that is never read.
    await readBytes(file, end, 0);
    const read = async (): Promise<Float32Array> => {
      const data = toFloats(dtype, await readBytes(file, start, end - start));
      if (data.length !== countElements(shape))
        throw new RangeError(`Tensor ${name} has ${data.length} elements, but its shape is [${shape}].`);
      return data;
    };
    tensors.set(name, { shape, read });
  }
  return tensors;
}
