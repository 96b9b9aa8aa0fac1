import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { injectFileFault, limitFreeSpace } from '../../support/file-faults.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { startProject, startSession } from '../../support/session.ts';
import { DurabilityModel } from './durability-model.ts';
import { steps } from './durability-steps.ts';
import { runJobsInThisThread } from './support.ts';

/** Set ASSAY_SEQUENCES for a longer search. */
const SEQUENCE_COUNT = Number(process.env.ASSAY_SEQUENCES ?? 8);
const STEP_WEIGHTS = {
  import: 3,
  label: 5,
  undo: 1,
  quote: 1,
  withdraw: 2,
  remove: 2,
  backup: 2,
  restore: 4,
  merge: 2,
  reopen: 1,
};

const faultArbitrary = fc.oneof(
  { weight: 6, arbitrary: fc.constant(null) },
  {
    weight: 2,
    arbitrary: fc.record({
      code: fc.constant('EPERM'),
      operation: fc.constantFrom('rename', 'remove'),
      path: fc.constantFrom(/./, /-backups/, /\.partial-/, /-cache/),
      times: fc.constantFrom(Infinity, Infinity, 1),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      code: fc.constant('ENOSPC'),
      operation: fc.constantFrom('write', 'rename', 'mkdir', 'database', 'freeSpace'),
    }),
  },
);

const stepArbitrary = fc.record({
  name: fc.oneof(...Object.entries(STEP_WEIGHTS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) }))),
  index: fc.nat(23),
  otherIndex: fc.nat(23),
  flag: fc.boolean(),
  fault: faultArbitrary,
});

/** Returns the function that clears the fault. */
function applyFault(fault, { database }) {
  if (!fault) return () => {};
  if (fault.operation === 'freeSpace') return limitFreeSpace(0).clear;
  if (fault.operation !== 'database') return injectFileFault(fault).clear;
  // SQLite raises the limit to the current size, and fails to grow the file with SQLITE_FULL, as on ENOSPC.
  database.pragma('main.max_page_count = 1');
  return () => database.open && database.pragma('main.max_page_count = 1000000');
}

async function runSequence(sequence, outcomes) {
  const options = { labels: ['Yes', 'No'], settings: { annotators: 2 } };
  const { api, session, path, folder: directory } = await startProject('single', [], options);
  const annotator = startSession();
  [session, annotator.session].forEach(runJobsInThisThread);
  const model = new DurabilityModel();
  const context = { api, session, path, model, annotator, externalDirectory: createTempDirectory(), returns: [] };
  const startedSteps = [];
  try {
    for (const step of [{ name: 'import', index: 0, otherIndex: 0 }, ...sequence, { name: 'reopen' }]) {
      // A lock that ends after one attempt must not fail a step.
      const hasFault = Boolean(step.fault) && step.fault.times !== 1;
      const runWithFault = async (operation) => {
        const clearFault = applyFault(step.fault, session.project);
        try {
          const result = await operation();
          outcomes.add(`${step.name} succeeded`);
          return { result, hasFault };
        } catch (error) {
          if (!hasFault) throw error;
          outcomes.add(`${step.name} failed`);
          return { error, hasFault };
        } finally {
          clearFault();
        }
      };
      startedSteps.push(step);
      await steps[step.name]({ ...context, runWithFault }, step);
      model.checkNothingLost(session.project);
      model.checkNothingLeaked(session.project, directory);
    }
  } catch (error) {
    const lines = startedSteps.map((step) => inspect(step, { breakLength: Infinity }));
    throw new Error(`The last of these steps failed:\n${lines.join('\n')}`, { cause: error });
  } finally {
    await Promise.all([session.close({ backUp: false }), annotator.session.close({ backUp: false })]);
  }
}

test('no sequence of operations and file faults loses an acknowledged decision or keeps removed text', async () => {
  const outcomes = new Set();
  const sequences = fc.array(stepArbitrary, { minLength: 20, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(fc.noBias(sequences), (sequence) => runSequence(sequence, outcomes)),
    // Shrinking would outlast the test's timeout.
    { numRuns: SEQUENCE_COUNT, endOnFailure: true },
  );
  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      ...Object.keys(steps).map((name) => `${name} succeeded`),
      ...['remove', 'restore'].map((name) => `${name} failed`),
    ]),
  );
});

test('an import that fills the disk loses nothing, and can be repeated', async () => {
  const outcomes = new Set();
  const importStep = { name: 'import', index: 3, otherIndex: 0 };
  const labelStep = { name: 'label', index: 3, otherIndex: 0, flag: true };
  await runSequence([labelStep, { ...importStep, fault: { operation: 'database' } }, importStep], outcomes);
  expect(outcomes).toContain('import failed');
});
