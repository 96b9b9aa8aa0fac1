import Fuse from 'fuse.js';
import { loadTerminology } from '../../src/main/clinical/icd/compiled.ts';
import { searchCodes } from '../../src/main/clinical/icd/search.ts';
import { createSeededRandom, shuffleInPlace } from '../../src/shared/random.ts';
import { type Bench, computeMean, computePercentile } from '../support/harness.ts';

function measureMilliseconds(run: () => unknown) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

/** Partially typed queries: a title's prefix, with and without a typo, and a code's prefix. */
export default function ({ report }: Bench) {
  const terminology = loadTerminology();
  const random = createSeededRandom(1);
  const billable = terminology.entries.filter((entry) => entry.billable);
  const queries = shuffleInPlace([...billable], random)
    .slice(0, 200)
    .flatMap(({ code, title }) => {
      const typed = title.slice(0, 3 + Math.floor(random() * 40));
      const typo = Math.floor(random() * typed.length);
      return [typed, typed.slice(0, typo) + typed.slice(typo + 1), code.slice(0, 2 + Math.floor(random() * 4))];
    });

  report(
    'first search, which builds the indexes',
    measureMilliseconds(() => searchCodes(terminology, 'asthma', 40)),
    { unit: 'ms' },
  );
  const times = queries.map((query) => measureMilliseconds(() => searchCodes(terminology, query, 40)));
  report('code search, p95', computePercentile(times, 0.95), { unit: 'ms', atMost: 30 });

  const fuse = new Fuse(billable, { keys: ['code', 'title'] });
  const peer = queries.slice(0, 9).map((query) => measureMilliseconds(() => fuse.search(query, { limit: 40 })));
  report('times as fast as Fuse.js over all titles', computeMean(peer) / computeMean(times.slice(0, 9)), {
    atLeast: 2,
  });
}
