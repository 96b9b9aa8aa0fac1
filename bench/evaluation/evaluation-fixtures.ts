// node bench/evaluation/evaluation-fixtures.ts remakes the reference results that test/ml/metrics compares with.
import { writeFileSync } from 'node:fs';
import { runPeer } from '../support/harness.ts';

const fixtures = runPeer('scikit-learn', 'evaluation_fixtures.py');
writeFileSync(
  new URL('../../test/ml/metrics/fixtures/reference.json', import.meta.url),
  `${JSON.stringify(fixtures)}\n`,
);
