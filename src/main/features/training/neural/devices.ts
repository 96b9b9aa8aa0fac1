// The device that a network trains on.
import type { Hyperparameters } from '../../../../shared/models.ts';
import { checkParameters } from '../../../ml/models/model-config.ts';
import type { TrainingProbe } from '../../../ml/neural/probe.ts';
import { type NetworkName, getNetwork } from '../../../ml/neural/registry.ts';
import type { Connection } from '../../../storage/connection.ts';
import { estimateMeanTextLength } from '../../../storage/documents.ts';
import type { StartChild } from '../../../ml/tensor/child.ts';
import { runWithCpuFallback } from '../../../ml/tensor/cpu-fallback.ts';
import { recordGpuFailure, selectDevice, type Workload } from '../../../ml/tensor/device-selection.ts';
import { type Device, deviceNames } from '../../../ml/tensor/devices.ts';
import type { Job } from '../../../workers/job-registry.ts';
import { selectEncoder, readEncoderMetadata } from './encoder.ts';
import type { NetworkService } from '../../../workers/network-service.ts';

/** On the losses and on the change in the weights. Adam magnifies the rounding noise of a gradient that is nearly zero. */
const TRAINING_TOLERANCE = 0.1;
const [MIN_PROBE_TOKENS, MAX_PROBE_TOKENS] = [16, 512];
/** A larger batch takes several runs, so it tells no more about a device. */
const MAX_PROBE_BATCH_TOKENS = 8192;

export interface DeviceTrainingRequest {
  network: NetworkName;
  parameters: Hyperparameters;
  /** The name of the encoder to fine-tune, if one was given. */
  encoder?: string;
  device: Device | 'auto';
}

export function getTrainingWorkload(probe: TrainingProbe): Workload<NetworkService> {
  return {
    key: `training ${JSON.stringify(probe)}`,
    tolerance: TRAINING_TOLERANCE,
    probe: (service, device) => service.probeTraining(probe, device),
  };
}

/** A batch like those that the request will train on. Its length is a power of two, so that similar projects share a probe. */
function describeProbe(
  project: Connection,
  { network: name, parameters, encoder }: DeviceTrainingRequest,
): TrainingProbe {
  const network = getNetwork(name);
  const { batchSize } = network.getSchedule(checkParameters(name, network.settings, parameters));
  const meanTokenCount = estimateMeanTextLength(project) / network.charactersPerToken;
  const tokenCount = Math.min(MAX_PROBE_TOKENS, Math.max(MIN_PROBE_TOKENS, 2 ** Math.round(Math.log2(meanTokenCount))));
  return {
    network: name,
    batchSize: Math.min(batchSize, MAX_PROBE_BATCH_TOKENS / tokenCount),
    tokenCount,
    config: network.pretrained ? readEncoderMetadata(selectEncoder(project, encoder)).config : undefined,
  };
}

/** Trains on the requested device, or else on the fastest. If a GPU fails, it falls back to the CPU. */
export async function trainOnDevice<Result>(
  request: DeviceTrainingRequest,
  { project, startChild, job }: { project: Connection; startChild: StartChild; job: Job },
  train: (device: Device) => Promise<Result>,
  onNotice: (notice: string) => void,
): Promise<Result> {
  let { device } = request;
  let workloadKey: string | undefined;
  if (device === 'auto') {
    const workload = getTrainingWorkload(describeProbe(project, request));
    let hasProbed = false;
    const onProbe = (): void => {
      hasProbed = true;
      job.progress({ step: 'Timing the devices' });
    };
    const choice = await selectDevice(workload, { startChild, signal: job.signal, onProbe });
    if (hasProbed) onNotice(`The fastest device is ${choice.name}. ${choice.reason}`);
    [device, workloadKey] = [choice.device, workload.key];
  }
  const firstDevice = device;
  return runWithCpuFallback(
    firstDevice,
    (device) => {
      if (device !== firstDevice) job.progress({ step: `${deviceNames[firstDevice]} failed. Going on with the CPU` });
      return train(device);
    },
    {
      isCancelled: () => job.signal.aborted,
      onFallback(notice) {
        if (workloadKey) recordGpuFailure(workloadKey, notice);
        onNotice(notice);
      },
    },
  );
}
