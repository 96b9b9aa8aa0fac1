import type { Tensor } from 'onnxruntime-node';
import { type Data } from './onnx.ts';

export interface Feed<Values extends Data = Data> {
  data: Values;
  shape: number[];
}

/** By input name. A tensor is the result of an earlier run, which may have stayed on the device. */
export type Feeds = Record<string, Feed | Tensor>;

export interface TensorCopy {
  tensors: Record<string, Tensor>;
  /** Freeing a tensor on the device crashes once its program is released, so dispose of `tensors` first. */
  release(): Promise<void>;
}
