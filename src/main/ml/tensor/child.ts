// The interface of ml/ to the inference process. The supervisor in workers/ implements these types.
import type { BirpcReturn } from 'birpc';

export interface Child<Service extends object> {
  /** Rejects with the error that the call threw, with a `UserError` if the process ends, or with `signal.reason`. */
  call<Result>(run: (service: BirpcReturn<Service, object>) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** Kills the process, and resolves once it is gone. */
  close(): Promise<void>;
}

/** Starts an inference process, whose entry script serves `Service` and may call `functions`. */
export type StartChild = <Service extends object>(functions?: object) => Child<Service>;
