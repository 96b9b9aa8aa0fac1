import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { toApiError } from './procedure.ts';

/** Converts the chunks that `work` sends into an async stream. `send` applies backpressure. */
export async function* createChunkStream<Chunk extends object>(
  work: (send: (chunk: Chunk) => Promise<void>) => Promise<unknown>,
): AsyncGenerator<Chunk> {
  const chunks = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const readerClosed = new AbortController();
  const failure = work(async (chunk) => {
    if (!chunks.write(chunk)) await once(chunks, 'drain', { signal: readerClosed.signal });
  })
    .then(() => undefined, toApiError)
    .finally(() => chunks.end());
  try {
    yield* chunks;
  } finally {
    readerClosed.abort();
  }
  const error = await failure;
  if (error) throw error;
}
