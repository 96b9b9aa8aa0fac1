// Real checkpoints against transformers. The tests do the same with tiny random ones.
import { createParityCase, measureParityErrors } from '../../test/ml/neural/transformer-parity.ts';
import { type Bench, runPeer } from '../support/harness.ts';
import { BASE, getCachedEncoder, SMALL } from './transformer-support.ts';

export default async function ({ report }: Bench) {
  for (const name of [SMALL, BASE]) {
    const expected = createParityCase((await getCachedEncoder(name)).folder);
    const [peer] = runPeer('pytorch', 'transformer_parity.py', JSON.stringify([expected]));
    const errors = await measureParityErrors(expected, peer);
    report(`${name}, texts with other token ids`, errors.ids, { atMost: 0 });
    report(`${name}, relative error of hidden states`, errors.states, { atMost: 1e-4 });
    report(`${name}, of the loss`, errors.loss, { atMost: 1e-4 });
    report(`${name}, of gradients`, errors.gradients, { atMost: 1e-3 });
    report(`${name}, of a step's changes to the weights`, errors.changes, { atMost: 0.02 });
  }
}
