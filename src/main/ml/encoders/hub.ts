import { createHash } from 'node:crypto';
import { constants, createReadStream, statSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { downloadFile, type ListFileEntry, listFiles } from '@huggingface/hub';
import { UserError } from '../../../shared/errors.ts';
import { formatBytes } from '../../../shared/format.ts';
import { removePath, renamePath } from '../../file-operations.ts';
import { CONFIG_FILE, createCorruptionError, pickFiles, type SourceFile, toEncoderError } from './files.ts';
import { getPartialPath } from './installed.ts';
import { createHttpClient, describeFailure, type NetworkOptions } from './network.ts';

/** Large files are listed by their SHA-256, and small ones by Git's hash of them. */
const getExpectedHash = ({ lfs, oid = '' }: ListFileEntry): string => lfs?.oid ?? oid;
const getFileSize = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

async function matchesHash(file: string, entry: ListFileEntry): Promise<boolean> {
  const hash = entry.lfs ? createHash('sha256') : createHash('sha1').update(`blob ${entry.size}\0`);
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest('hex') === getExpectedHash(entry);
}

/** Lists an encoder's files on the model hub. Each download resumes a partial one, and is verified against its hash. */
export async function listHubFiles(name: string, options: NetworkOptions): Promise<SourceFile[]> {
  const hubUrl = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const xet = !/^(1|on|yes|true)$/i.test(process.env.HF_HUB_DISABLE_XET ?? '');
  const client = createHttpClient(options);
  const request = { repo: { type: 'model' as const, name }, hubUrl, fetch: client.fetch };

  const throwDownloadError = (error: unknown, downloadedBytes = 0): never => {
    options.signal?.throwIfAborted();
    const { host = new URL(hubUrl).host, status, error: requestError = error } = client.lastFailure ?? {};
    const retry = downloadedBytes
      ? `Try again to go on from the ${formatBytes(downloadedBytes)} that arrived`
      : 'Try again';
    const { cause, advice = retry } = describeFailure(status, requestError);
    throw new UserError(
      `${name} could not be downloaded from ${host} (${cause}). ${advice}, or copy the model here and add its folder.`,
    );
  };

  function throwListingError(error: unknown): never {
    // The hub answers 401 for a model that does not exist, so as not to reveal private ones.
    const { host, status } = client.lastFailure ?? {};
    if (status !== 401 && status !== 404) return throwDownloadError(error);
    throw new UserError(`${name} is neither a folder nor a public model at ${host}. Check its spelling.`);
  }

  async function fetchRemainder(entry: ListFileEntry, file: string, onBytes?: (done: number) => void): Promise<void> {
    const { path, size, oid = '', xetHash } = entry;
    // The listing has all that a plain download needs. Mirrors may not support the extra metadata request.
    const downloadInfo =
      xet && xetHash ? undefined : { size, etag: oid, url: `${hubUrl}/${name}/resolve/main/${path}` };
    let done = getFileSize(file);
    // Writing by position lets two downloads of one file overlap without harm.
    const output = await open(file, constants.O_WRONLY | constants.O_CREAT);
    try {
      const blob = done < size ? await downloadFile({ ...request, path, downloadInfo }) : null;
      for await (const chunk of (done ? blob?.slice(done) : blob)?.stream() ?? []) {
        await output.write(chunk, 0, chunk.length, done);
        done += chunk.length;
        if (done > size) break;
        onBytes?.(done);
      }
      await output.sync();
    } catch (error) {
      throwDownloadError(error, done);
    } finally {
      await output.close();
    }
  }

  /** Returns the path of the complete file. It is named by its hash, so that parts of two versions are never mixed. */
  async function download(entry: ListFileEntry, onBytes?: (done: number) => void): Promise<string> {
    const file = getPartialPath(encodeURIComponent(getExpectedHash(entry)));
    const resumed = getFileSize(file) > 0;
    await fetchRemainder(entry, file, onBytes);
    if (await matchesHash(file, entry)) return file;
    await removePath(file);
    // The partial file may have been corrupt, or the server may ignore range requests.
    if (resumed) return download(entry, onBytes);
    throw new UserError(`${entry.path} of ${name} arrived cut short or damaged, so nothing was installed. Try again.`);
  }

  async function downloadConfig(entry: ListFileEntry): Promise<Record<string, unknown>> {
    const file = await download(entry);
    try {
      return JSON.parse(await readFile(file, 'utf8'));
    } catch {
      throw toEncoderError(name, createCorruptionError(CONFIG_FILE));
    } finally {
      await removePath(file);
    }
  }

  const entries = await Array.fromAsync(listFiles({ ...request, recursive: true })).catch(throwListingError);
  const config = entries.find(({ path }) => path === CONFIG_FILE);
  const has = (path: string): boolean => entries.some((entry) => entry.path === path);
  // config.json is downloaded first, so that an unsupported model is rejected before its weights are fetched.
  const { all } = pickFiles(name, has, config ? await downloadConfig(config) : {});
  return entries
    .filter(({ path }) => all.includes(path))
    .sort((a, b) => a.size - b.size)
    .map((entry) => ({
      path: entry.path,
      size: entry.size,
      copyTo: async (target, onBytes) => renamePath(await download(entry, onBytes), target),
    }));
}
