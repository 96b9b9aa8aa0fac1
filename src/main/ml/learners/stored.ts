import { z } from 'zod';
import type { SparseMatrix } from '../sparse.ts';

function areAllFinite(values: ArrayLike<number>): boolean {
  for (let index = 0; index < values.length; index++) if (!Number.isFinite(values[index])) return false;
  return true;
}

function createTypedArrayCodec<Numbers extends Float16Array | Float32Array | Int32Array>(ArrayType: {
  new (buffer: ArrayBuffer): Numbers;
  BYTES_PER_ELEMENT: number;
}): z.ZodType<Numbers> {
  return z.codec(
    z.string().refine((text) => Buffer.from(text, 'base64').length % ArrayType.BYTES_PER_ELEMENT === 0),
    z.custom<Numbers>((value) => value instanceof ArrayType && areAllFinite(value)),
    {
      decode: (text) => new ArrayType(new Uint8Array(Buffer.from(text, 'base64')).buffer),
      encode: ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength).toString('base64'),
    },
  );
}

/** A typed array in memory, and base64 in a file. */
export const float32ArraySchema = createTypedArrayCodec<Float32Array>(Float32Array);
/** Stored in half precision. */
export const float16ArraySchema = z.codec(createTypedArrayCodec<Float16Array>(Float16Array), z.custom<Float32Array>(), {
  decode: (values) => new Float32Array(values),
  encode: (values) => new Float16Array(values),
});
export const int32ArraySchema = createTypedArrayCodec<Int32Array>(Int32Array);

export const sparseMatrixSchema: z.ZodType<SparseMatrix> = z
  .object({
    rows: z.int().min(0),
    columns: z.int().min(0),
    starts: int32ArraySchema,
    indices: int32ArraySchema,
    values: float32ArraySchema,
  })
  .refine(
    ({ rows, columns, starts, indices, values }) =>
      starts.length === rows + 1 &&
      starts.every((start, row) => start >= (row ? starts[row - 1] : 0)) &&
      starts[rows] === indices.length &&
      values.length === indices.length &&
      indices.every((column) => column >= 0 && column < columns),
  );
