import { type SimulatedDocument, simulateLabelling } from '../../src/main/tasks/simulate.ts';
import { createTask } from '../../src/main/tasks/templates.ts';

export interface Row {
  id: string;
  text: string;
  labels: string[];
  vector?: Float32Array;
}

/** What `assay simulate` does once it has read its files. */
export function runSimulation(template: string, pool: Row[], seed: number, test?: Row[], budget?: number) {
  const task = createTask(template, [...new Set(pool.flatMap(({ labels }) => labels))], { seed });
  const ids = new Map(task.labels.map(({ id, name }) => [name, id]));
  const toSimulatedDocument = (row: Row): SimulatedDocument => ({
    ...row,
    date: null,
    labels: row.labels.map((name) => ids.get(name)!),
  });
  const steps = simulateLabelling({
    task,
    pool: pool.map(toSimulatedDocument),
    test: test?.map(toSimulatedDocument),
    budget,
  });
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
