import { normaliseLabelName } from './task.ts';

/** Returns the labels whose name contains `query`: an exact match, then prefix matches, then the rest. */
export function searchLabels<Named extends { name: string }>(labels: Named[], query: string): Named[] {
  const queryKey = normaliseLabelName(query);
  const getRank = ({ name }: Named): number =>
    normaliseLabelName(name) === queryKey ? 0 : normaliseLabelName(name).startsWith(queryKey) ? 1 : 2;
  return labels
    .filter(({ name }) => normaliseLabelName(name).includes(queryKey))
    .sort((a, b) => getRank(a) - getRank(b));
}
