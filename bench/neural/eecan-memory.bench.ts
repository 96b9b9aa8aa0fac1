import { runInElectron } from '../support/in-electron.ts';
import type { Bench } from '../support/harness.ts';

export default async function ({ report }: Bench) {
  const result = runInElectron('neural/eecan-step.ts');
  if (!result) return;
  report('EECAN step with 8,922 labels and 3,500 tokens, peak memory', result.bytes / 1e9, { unit: 'GB', atMost: 4 });
}
