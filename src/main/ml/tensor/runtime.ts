import type { InferenceSession } from 'onnxruntime-node';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';
import { type Device, deviceNames } from './devices.ts';

export type Runtime = typeof import('onnxruntime-node');

/** Only the inference process may call this: ending a thread in the middle of a run aborts its whole process. */
export async function loadRuntime(): Promise<Runtime> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  try {
    return await import('onnxruntime-node');
  } catch (error) {
    const [cause] = getErrorMessage(error).split('\n');
    throw new UserError(`ONNX Runtime cannot load on this machine (${cause}). Labelling works without it.`);
  }
}

/** The devices that this build of ONNX Runtime supports. Only opening one shows whether the machine has it. */
export async function listDevices(): Promise<Device[]> {
  const runtime = await loadRuntime();
  return runtime
    .listSupportedBackends()
    .map(({ name }) => name)
    .filter((name): name is Device => Object.hasOwn(deviceNames, name));
}

export function openSession(runtime: Runtime, modelFile: string, device: Device): Promise<InferenceSession> {
  return runtime.InferenceSession.create(modelFile, {
    executionProviders: [device],
    // Input shapes change between runs, so a cached memory pattern is never reused.
    enableMemPattern: false,
    // Threads that spin between runs take CPU time from the window and the fast learner.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  });
}
