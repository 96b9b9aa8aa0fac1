// node bench/transformers/checkpoint-fixtures.ts remakes the tiny checkpoints in test/ml/encoders, and what transformers reads in them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runPeer } from '../support/harness.ts';

const directory = join(import.meta.dirname, '../../test/ml/encoders/fixtures');
const expected = runPeer('pytorch', 'checkpoint_fixtures.py', directory);
writeFileSync(join(directory, 'expected.json'), `${JSON.stringify(expected)}\n`);
