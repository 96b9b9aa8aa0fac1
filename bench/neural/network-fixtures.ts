// node bench/neural/network-fixtures.ts remakes the PyTorch losses and gradients that test/ml/neural compares with.
import { writeFileSync } from 'node:fs';
import { runPeer } from '../support/harness.ts';

const fixtures = runPeer('pytorch', 'network_fixtures.py');
writeFileSync(new URL('../../test/ml/neural/fixtures/networks.json', import.meta.url), `${JSON.stringify(fixtures)}\n`);
