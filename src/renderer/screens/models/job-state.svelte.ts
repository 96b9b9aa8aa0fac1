import { CANCELLED } from '../../../shared/errors.ts';
import type { TrainingRequest } from '../../../shared/models.ts';
import { api } from '../../api.ts';
import { Action } from '../../state/requests.svelte.ts';

/** The jobs that the Models screen started. It outlives the screen, so that their results survive navigation. */
export class ModelJobState {
  readonly training = new Action();
  readonly tuning = new Action();
  readonly comparing = new Action();
  /** The model whose card is displayed, or undefined for the active model. */
  selectedModelName = $state<string>();
  /** The report of the last training job. `activated` is the model that it made active, or null. */
  notice = $state<{ text: string; activated: string | null }>();
  /** The network whose tuning study is displayed. If unset, the classic learners' study is displayed. */
  selectedNetworkName = $state<string>();

  async train(request: Partial<TrainingRequest>): Promise<void> {
    this.notice = undefined;
    const model = await this.training.run(() => api.models.train({ ...request, ifNoWorse: true }));
    // The Resume notice already reports a cancellation.
    if (this.training.error === CANCELLED) this.training.error = undefined;
    if (!model) return;
    this.selectedModelName = model.name;
    this.notice =
      'report' in model ? { text: model.report.join(' '), activated: model.active ? model.name : null } : undefined;
  }
}

let current: { path: string | null; jobState: ModelJobState } | undefined;

export function getModelJobState(path: string | null): ModelJobState {
  if (current?.path !== path) current = { path, jobState: new ModelJobState() };
  return current.jobState;
}
