import type { Simulation } from '../../../shared/simulation.ts';
import { Action } from '../../state/requests.svelte.ts';

/** Outlives the Evaluate screen, because the simulation job does. */
class SimulationState {
  file = $state('');
  test = $state('');
  readonly action = new Action();
  last = $state.raw<{ project: string | null; result: Simulation }>();
}

export const simulationState = new SimulationState();
