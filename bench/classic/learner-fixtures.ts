// node bench/classic/learner-fixtures.ts remakes the reference margins that test/ml/learners compares with.
import { writeFileSync } from 'node:fs';
import { runPeer } from '../support/harness.ts';

const fixtures = runPeer('scikit-learn', 'learner_fixtures.py');
writeFileSync(
  new URL('../../test/ml/learners/fixtures/margins.json', import.meta.url),
  `${JSON.stringify(fixtures)}\n`,
);
