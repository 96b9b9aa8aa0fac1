import { api } from '../../api.ts';

/** A browser `File`. `entry` is its path relative to the drop or selection. */
export interface UploadFile {
  entry: string;
  file: File;
}

const CHUNK_BYTES = 4 * 2 ** 20;

async function listFilesRecursively(entry: FileSystemEntry): Promise<UploadFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ entry: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const lists: UploadFile[][] = [];
  for (;;) {
    // `readEntries` returns at most 100 entries per call.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return lists.flat();
    for (const childEntry of entries) lists.push(await listFilesRecursively(childEntry));
  }
}

export function getSelectedFiles(files: Iterable<File>): UploadFile[] {
  return [...files].map((file) => ({ entry: file.webkitRelativePath || file.name, file }));
}

/** Call synchronously in the drop handler, because the browser then clears `items`. */
export async function getDroppedFiles({ items, files }: DataTransfer): Promise<UploadFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(listFilesRecursively))).flat() : getSelectedFiles(files);
}

/** Sends the files to the workbench, and returns the paths to import. */
export async function uploadFiles(
  files: UploadFile[],
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<string[]> {
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  const paths = new Set<string>();
  let done = 0;
  await api.imports.discardUploads();
  for (const { entry, file } of files) {
    for (let start = 0; start === 0 || start < file.size; start += CHUNK_BYTES) {
      signal.throwIfAborted();
      const bytes = file.slice(start, start + CHUNK_BYTES);
      paths.add(await api.imports.upload({ entry, bytes }));
      onProgress((done += bytes.size), total);
    }
  }
  return [...paths];
}
