import type { ColumnChoices, DateOrder, ImportRequest, LabelAnswer } from '../../../shared/importing.ts';
import type { Progress } from '../../../shared/progress.ts';
import { api, type Output } from '../../api.ts';
import { Action } from '../../state/requests.svelte.ts';
import { session } from '../../state/session.svelte.ts';
import { type UploadFile, uploadFiles } from './dropped.ts';

type Outcome = Output<typeof api.imports.run>;
export type Questions = Extract<Outcome, { outcome: 'questions' }>;
export type Summary = Extract<Outcome, { outcome: 'imported' }>;
export type Preview = Output<typeof api.imports.preview>;

/** One import, from the choice of files to its summary. */
export class ImportState {
  readonly project = session.path;
  readonly action = new Action();
  paths = $state.raw<string[]>([]);
  uploadProgress = $state.raw<Progress>();
  preview = $state.raw<Preview>();
  questions = $state.raw<Questions>();
  summary = $state.raw<Summary>();

  /** Only the user's overrides, so that the other columns are detected separately for each file. */
  columns = $state<ColumnChoices>({});
  withLabels = $state(true);
  annotator = $state('');
  dateOrder = $state<DateOrder>();
  labelAnswers = $state<{ name: string; action?: LabelAnswer['action'] }[]>([]);
  skipRejected = $state(false);
  existingDecisions = $state<ImportRequest['existingDecisions']>();
  #controller = new AbortController();

  async open(paths: string[]): Promise<void> {
    if (!paths.length) return;
    this.#clear();
    this.paths = paths;
    this.preview = await this.action.run(() => api.imports.preview({ path: paths[0] }));
    if (this.preview?.byLength) this.setColumns({ text: this.preview.columns.text });
  }

  /** Used in a browser, which does not expose file paths. */
  async uploadAndOpen(files: UploadFile[] | Promise<UploadFile[]>): Promise<void> {
    this.#clear();
    const { signal } = (this.#controller = new AbortController());
    this.uploadProgress = { step: 'Copying' };
    const reportProgress = (done: number, total: number): void =>
      void (this.uploadProgress = { step: 'Copying', done, total, unit: 'bytes' });
    const paths = await this.action.run(async () => uploadFiles(await files, signal, reportProgress));
    this.uploadProgress = undefined;
    if (paths) await this.open(paths);
    else await api.imports.discardUploads();
  }

  cancelUpload(): void {
    this.#controller.abort(new Error('Cancelled. Nothing was imported.'));
  }

  setColumns(columns: ColumnChoices): void {
    Object.assign(this.columns, columns);
    // Detection skips a column that was chosen for another role, so such a displayed column is made explicit.
    const chosenNames = Object.values(this.columns).flat();
    for (const role of ['id', 'label', 'patient', 'date'] as const) {
      const detectedColumn = this.preview?.columns[role];
      if (detectedColumn && this.columns[role] === undefined && chosenNames.includes(detectedColumn))
        this.columns[role] = detectedColumn;
    }
    this.clearQuestions();
  }

  /** Call when the column mapping changes, because the questions depend on it. */
  clearQuestions(): void {
    [this.questions, this.dateOrder, this.labelAnswers, this.skipRejected] = [undefined, undefined, [], false];
    this.existingDecisions = undefined;
  }

  async run(): Promise<void> {
    const { paths, dateOrder, skipRejected, existingDecisions } = this;
    const labelAnswers = $state
      .snapshot(this.labelAnswers)
      .flatMap(({ name, action }) => (action ? { name, action } : []));
    const request = {
      paths,
      dateOrder,
      skipRejected,
      existingDecisions,
      labelAnswers,
      columns: $state.snapshot(this.columns),
    };
    const result = await this.action.run(() =>
      api.imports.run({ ...request, noLabels: !this.withLabels, annotator: this.annotator.trim() || undefined }),
    );
    if (result?.outcome === 'questions') this.#addQuestions(result);
    else if (result) {
      await api.imports.discardUploads();
      [this.preview, this.questions, this.summary] = [undefined, undefined, result];
    }
  }

  async close(): Promise<void> {
    this.#clear();
    await api.imports.discardUploads();
  }

  /** Removes the parent directory of `paths[0]` from `message`. */
  stripDirectory(message: string): string {
    const directory = this.paths[0]?.match(/^.{2,}[\\/](?=.)/)?.[0];
    return directory ? message.replaceAll(directory, '') : message;
  }

  #addQuestions(questions: Questions): void {
    const previousQuestions = this.questions;
    this.labelAnswers.push(...questions.unknownLabels.map(({ name }) => ({ name })));
    // Answered questions stay in view, so that they can still be changed.
    this.questions = {
      ...questions,
      date: questions.date ?? previousQuestions?.date,
      replacements: questions.replacements || (previousQuestions?.replacements ?? 0),
      unknownLabels: [...(previousQuestions?.unknownLabels ?? []), ...questions.unknownLabels],
    };
  }

  #clear(): void {
    this.clearQuestions();
    [this.paths, this.preview, this.summary, this.action.error] = [[], undefined, undefined, undefined];
    [this.columns, this.withLabels, this.annotator] = [{}, true, ''];
  }
}

let current: ImportState | undefined;

/** The state outlives the screen, because an import continues while the annotator labels. */
export function getImportState(): ImportState {
  if (current?.project !== session.path) current = new ImportState();
  return current;
}
