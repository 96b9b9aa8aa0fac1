import type { FileHandle } from 'node:fs/promises';
import { UserError } from '../../../../shared/errors.ts';

/** A tensor in a file, whose data is read on demand. */
export interface StoredTensor {
  shape: number[];
  read(): Promise<Float32Array>;
}

/** Throws a `RangeError` if the file is shorter than `position + length`. */
export async function readBytes(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  if (position + length > (await file.stat()).size)
    throw new RangeError(`The file ends before byte ${position + length}.`);
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const { bytesRead } = await file.read(bytes, done, length - done, position + done);
    if (bytesRead === 0) throw new RangeError(`The file ends before byte ${position + length}.`);
    done += bytesRead;
  }
  return bytes.buffer;
}

/** `type` is named as safetensors names it. */
export function toFloats(type: string, bytes: ArrayBuffer): Float32Array {
  switch (type) {
    case 'F32':
      return new Float32Array(bytes);
    case 'F16':
      return new Float32Array(new Float16Array(bytes));
    case 'F64':
      return new Float32Array(new Float64Array(bytes));
    case 'BF16': {
      // A bfloat16 is the upper half of a float32.
      const bits = new Uint32Array(new Uint16Array(bytes));
      for (let index = 0; index < bits.length; index++) bits[index] <<= 16;
      return new Float32Array(bits.buffer);
    }
    default:
      throw new UserError(`its weights are quantised (${type}). Assay needs them in floating point.`);
  }
}
