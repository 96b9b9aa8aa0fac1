import { setFlagsFromString } from 'node:v8';

const RSS_THRESHOLD_BYTES = 220 * 2 ** 20;
const POLL_INTERVAL_MS = 100;

const setGrowthFactor = (factor: number): void => setFlagsFromString(`--semi-space-growth-factor=${factor}`);

/**
 * Runs `work`. Once RSS exceeds `RSS_THRESHOLD_BYTES`, stops V8's young generation from doubling up to 128 MB, as it
 * does when streaming gigabytes. A worker accepts a limit, but the main thread accepts one only as a Node command-line
 * flag.
 */
export async function limitYoungGeneration<Result>(work: () => Promise<Result>): Promise<Result> {
  const timer = setInterval(
    () => process.memoryUsage.rss() > RSS_THRESHOLD_BYTES && setGrowthFactor(1),
    POLL_INTERVAL_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(timer);
    setGrowthFactor(2);
  }
}
