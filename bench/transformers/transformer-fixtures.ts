// node bench/transformers/transformer-fixtures.ts remakes what test/ml/neural compares the transformer with.
import { writeFileSync } from 'node:fs';
import { tinyCases } from '../../test/ml/neural/transformer-parity.ts';
import { runPeer } from '../support/harness.ts';

const fixture = runPeer('pytorch', 'transformer_parity.py', JSON.stringify(Object.values(tinyCases)));
writeFileSync(
  new URL('../../test/ml/neural/fixtures/transformers.json', import.meta.url),
  `${JSON.stringify(fixture)}\n`,
);
