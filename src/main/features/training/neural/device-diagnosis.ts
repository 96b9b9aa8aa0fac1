import { availableParallelism, cpus } from 'node:os';
import { getErrorMessage } from '../../../../shared/errors.ts';
import { getEmbeddingWorkload } from '../../../ml/encoders/encoder.ts';
import { listEncoders } from '../../../ml/encoders/installed.ts';
import { networkNames, getNetwork } from '../../../ml/neural/registry.ts';
import type { StartChild } from '../../../ml/tensor/child.ts';
import { clearDeviceEntries } from '../../../ml/tensor/device-cache.ts';
import type { DeviceReport } from '../../../ml/tensor/device-probe.ts';
import { listGpus, probeWorkload, type Workload } from '../../../ml/tensor/device-selection.ts';
import type { Device } from '../../../ml/tensor/devices.ts';
import type { Job } from '../../../workers/job-registry.ts';
import { getTrainingWorkload } from './devices.ts';
import { readEncoderMetadata } from './encoder.ts';

/** The default batch size, and the length of a short abstract. */
const PROBE_BATCH = { batchSize: 16, tokenCount: 128 };

export interface WorkloadDiagnosis {
  title: string;
  reports: DeviceReport[];
  /** Absent if the work fails on the CPU too. */
  selectedDevice?: Device;
  error?: string;
}

export interface DeviceDiagnosis {
  processor: string;
  coreCount: number;
  gpus: Device[];
  workloads: WorkloadDiagnosis[];
}

/** Probes the training of each network, and embedding and fine-tuning with each installed encoder. */
export async function diagnoseDevices(startChild: StartChild, job: Job): Promise<DeviceDiagnosis> {
  const options = { startChild, signal: job.signal };
  clearDeviceEntries();
  const gpus = await listGpus(options);
  const workloads: WorkloadDiagnosis[] = [];
  async function diagnoseWorkload<Service extends object>(
    title: string,
    createWorkload: () => Workload<Service>,
  ): Promise<void> {
    job.progress({ step: title });
    try {
      const { reports, choice } = await probeWorkload(createWorkload(), options);
      workloads.push({ title, reports, selectedDevice: choice.device });
    } catch (error) {
      job.signal.throwIfAborted();
      workloads.push({ title, reports: [], error: getErrorMessage(error) });
    }
  }

  for (const network of networkNames.filter((name) => !getNetwork(name).pretrained)) {
    await diagnoseWorkload(`Training ${getNetwork(network).title}`, () =>
      getTrainingWorkload({ network, ...PROBE_BATCH }),
    );
  }
  for (const encoder of listEncoders()) {
    await diagnoseWorkload(`Embedding with ${encoder.name}`, () => getEmbeddingWorkload(encoder));
    if (!encoder.trainable) continue;
    await diagnoseWorkload(`Fine-tuning one layer of ${encoder.name}`, () =>
      getTrainingWorkload({ network: 'transformer', ...PROBE_BATCH, config: readEncoderMetadata(encoder).config }),
    );
  }
  return { processor: cpus()[0]?.model.trim() ?? 'unknown', coreCount: availableParallelism(), gpus, workloads };
}
