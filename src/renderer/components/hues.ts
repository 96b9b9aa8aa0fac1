import type { Task } from '../../shared/task.ts';

const HUES = [60, 235, 150, 330, 20, 290, 105, 195];

/** The hue of a label, for `--hue` on a `.tinted` element. Codes all share one. */
export function getLabelHue(task: Task, label: string): number {
  const index = task.labels.findIndex(({ id }) => id === label);
  return index < 0 ? 185 : HUES[index % HUES.length];
}
