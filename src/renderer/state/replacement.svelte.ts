import { api } from '../api.ts';

/** The path that the system's Save dialog last returned, if that dialog asked about replacing it. */
let confirmedPath: string | undefined;

export async function recordSaveDialogPath(path: string): Promise<void> {
  [confirmedPath] = await api.files.listExisting([path]);
}

/** Asks before a form replaces files. `ReplaceDialog` shows the question. */
export class Replacement {
  question = $state.raw<{ paths: string[]; answer(confirmed: boolean): void }>();

  /** Calls `write` unless the user declines to replace `existingPaths`, in which case it resolves to undefined. */
  async writeOver<Result>(
    existingPaths: string[],
    write: (replace: boolean) => Promise<Result>,
  ): Promise<Result | undefined> {
    const paths = existingPaths.filter((path) => path !== confirmedPath);
    confirmedPath = undefined;
    if (paths.length) {
      const confirmed = await new Promise<boolean>((answer) => (this.question = { paths, answer }));
      this.question = undefined;
      if (!confirmed) return undefined;
    }
    return write(existingPaths.length > 0);
  }

  async writeFile<Result>(path: string, write: (replace: boolean) => Promise<Result>): Promise<Result | undefined> {
    return this.writeOver(await api.files.listExisting([path]), write);
  }
}
