import { Option } from 'commander';
import { type TrainingRequest, trainingSchema } from '../../../shared/models.ts';

export type DeviceFlag = Partial<Pick<TrainingRequest, 'device'>>;

/** For commands that embed documents or run a trained network. Pass its value to `api.devices.use`. */
export function createDeviceOption(): Option {
  return new Option('--device <device>', 'for an encoder or a trained network; auto is the fastest').choices(
    trainingSchema.shape.device.unwrap().options,
  );
}
