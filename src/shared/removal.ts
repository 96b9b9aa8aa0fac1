import { formatTime, formatPlural } from './format.ts';
import { formatTruncatedList } from './team.ts';

/** A file that Assay wrote outside the project. */
export interface OutputFile {
  /** Empty for standard output or a browser download. */
  path: string;
  /** Such as "export" or "work package". */
  kind: string;
  writtenAt: string;
}

/** What else a removal touches, and what it cannot reach. */
export interface RemovalImpact {
  /** Other documents of the same patient, or with the same text. `row` is null for one that only backups hold. */
  related: { row: number | null; id: string }[];
  releases: string[];
  /** Annotators who were sent one of the documents in a work package. */
  sentTo: string[];
  /** Loaded frozen models that learned from one of the documents. They cannot be trained again. */
  frozenModels: string[];
  /** Names of the labels that lose a rule phrase, because it quotes one of the documents. */
  redactedLabels: string[];
  /** Guideline versions that quote one of the documents, in ascending order. */
  redactedGuidelineVersions: number[];
  outputs: OutputFile[];
  /** Directories that hold the project's backups under a former name. */
  orphanedDirectories: string[];
  projectCopies: string[];
}

function describeOutputs(outputs: OutputFile[]): string {
  const lines = outputs.map(
    ({ path, kind, writtenAt }) => `- ${path || 'Standard output or a download'} (${kind}, ${formatTime(writtenAt)})`,
  );
  return [`Assay wrote it to ${formatPlural(outputs.length, 'file')} that it does not change:`, ...lines].join('\n');
}

export function describeRemovalImpact(impact: RemovalImpact): string[] {
  const { related, releases, sentTo, frozenModels, outputs, orphanedDirectories, projectCopies } = impact;
  const { redactedLabels, redactedGuidelineVersions: versions } = impact;
  return [
    related.length &&
      `Of the same patient or with the same text, and not included: ${formatTruncatedList(related.map(({ id }) => id))}.`,
    releases.length && `This supersedes the ${releases.length > 1 ? 'releases' : 'release'} ${releases.join(', ')}.`,
    ...frozenModels.map(
      (name) => `This deletes the frozen model ${name}, which learned from it and cannot be trained again here.`,
    ),
    ...redactedLabels.map((name) => `This deletes the rule phrases of the label “${name}” that quote it.`),
    versions.length &&
      `This redacts quotes of it in ${versions.length > 1 ? 'versions' : 'version'} ${versions.join(', ')} of the guidelines.`,
    ...orphanedDirectories.map((path) => `This also wipes ${path}, the backups from before the project was renamed.`),
    sentTo.length && `Work packages took the text to ${sentTo.join(', ')}. It must be removed there too.`,
    ...projectCopies.map((path) => `${path} is a copy of this project. It must be removed there too.`),
    outputs.length && describeOutputs(outputs),
    'Files outside the project are not changed: the imported originals, exports and your own copies.',
  ].filter((line) => typeof line === 'string');
}

export function describeDeletedBackups(paths: string[]): string[] {
  return paths.map((path) => `The backup ${path} was corrupt and could not be wiped, so it was deleted.`);
}
