import type { Hyperparameters, FineTuningPlan, TrainingRequest } from '../../../../shared/models.ts';
import type { InstalledEncoder } from '../../../ml/encoders/installed.ts';
import { checkParameters } from '../../../ml/models/model-config.ts';
import type { Network } from '../../../ml/neural/network.ts';
import { type NetworkName, getNetwork } from '../../../ml/neural/registry.ts';
import { sampleWorkload } from '../../../ml/neural/train.ts';
import type { Connection } from '../../../storage/connection.ts';
import { readSubject } from '../../../storage/documents.ts';
import type { Device } from '../../../ml/tensor/devices.ts';
import type { JobContext } from '../../../workers/job-context.ts';
import type { DocumentSplits } from './training-plan.ts';
import { selectEncoder, readEncoderMetadata } from './encoder.ts';
import { listClasses, readDataset, splitGold } from './dataset.ts';

/** Returns the settings, time and memory for fine-tuning `encoder` on these documents. */
export function planRun(
  network: Network,
  { settings, encoder, device }: { settings: Hyperparameters; encoder: InstalledEncoder; device: Device },
  { training, weak, validation }: DocumentSplits,
  project: Connection,
): Promise<FineTuningPlan> {
  const documents = { training: [...training, ...weak], validation };
  const work = sampleWorkload(readEncoderMetadata(encoder), documents, ({ row }) => readSubject(project, row).text);
  return network.planFineTuning!(settings, work, { device }) as Promise<FineTuningPlan>;
}

/** Returns the plan of a run from scratch, without training. */
export async function estimateTraining(
  request: TrainingRequest & { device: Device },
  context: JobContext,
): Promise<FineTuningPlan> {
  const { project } = context;
  const network = getNetwork(request.model as NetworkName);
  const settings = checkParameters(request.model, network.settings, request.parameters);
  const dataset = await readDataset(request, context);
  const documents = { ...splitGold(dataset, new Set()), weak: dataset.weak };
  listClasses(dataset.task, [...documents.training, ...documents.weak]);
  return planRun(
    network,
    { ...request, settings, encoder: selectEncoder(project, request.encoder) },
    documents,
    project,
  );
}
