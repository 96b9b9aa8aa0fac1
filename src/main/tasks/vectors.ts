import { lookUpEncoder } from '../ml/encoders/installed.ts';
import { type Cache, readCacheEntry } from '../storage/cache.ts';
import type { Connection } from '../storage/connection.ts';
import { readUnembeddedTexts, writeVector } from '../storage/cache-tables.ts';

/** Embeds texts with an installed encoder, in the inference process. */
export type Embed = (encoder: string, texts: string[]) => Promise<Float32Array[]>;

/** The key changes when the files of `encoder` are modified or removed. */
export function getVectorCacheKey(encoder: string): string {
  return `${encoder} ${lookUpEncoder(encoder)?.stamp ?? 'missing'}`;
}

/** Embeds the next few documents above `afterRow`. Returns the last row embedded, or undefined if none is left. */
export async function extendVectors(
  cache: Cache,
  project: Connection,
  encoder: string,
  embed: Embed,
  afterRow: number,
): Promise<number | undefined> {
  const documents = readUnembeddedTexts(project, afterRow);
  if (!documents.length) return undefined;
  const key = getVectorCacheKey(encoder);
  const vectors = await embed(
    encoder,
    documents.map(({ text }) => text),
  );
  cache.transaction(() => {
    // The encoder may have been changed, or a document removed, during `embed`.
    if (readCacheEntry(cache, 'vectors') !== key) return;
    documents.forEach(({ row }, index) => writeVector(cache, row, vectors[index]));
  });
  return documents.at(-1)!.row;
}
