import { UserError } from '../../../shared/errors.ts';
import { NONE } from '../../../shared/evaluation.ts';
import type { Task } from '../../../shared/task.ts';
import { countTerms, type TermCounts } from '../features/vectoriser.ts';
import type { Targets } from '../learners/learner.ts';
import type { FeatureConfig } from './model-config.ts';
import type { LabelSpace } from '../label-space.ts';

export interface GoldDocument {
  text: string;
  /** Label ids. */
  labels: string[];
  /** Documents of one patient, and duplicate texts, share a group. */
  group: string | number;
}

interface CorpusItem {
  /** Class indices. */
  labels: number[];
  group: string | number;
}

/** A training set of gold documents. Term counts are cached, so models with the same term options share them. */
export interface Corpus {
  multi: boolean;
  /** The label id of each class. Only labels with gold have one; in a single-label task "none of these" may too. */
  classes: string[];
  /** All indices of `items`. */
  rows: number[];
  items: CorpusItem[];
  terms(features: FeatureConfig): TermCounts;
}

export function buildCorpus(task: LabelSpace & Pick<Task, 'settings'>, documents: GoldDocument[]): Corpus {
  const multi = !task.isExclusive;
  const goldLabels = documents.map(({ labels }) => (labels.length || multi ? labels : [NONE]));
  const used = new Set(goldLabels.flat());
  const classes = [...task.labels.map(({ id }) => id), NONE].filter((id) => used.has(id));
  const classIndices = new Map(classes.map((id, index) => [id, index]));
  const { preparation } = task.settings;
  const texts = documents.map(({ text }) => text);
  const countsByConfig: Record<string, TermCounts> = {};
  return {
    multi,
    classes,
    rows: [...documents.keys()],
    items: documents.map(({ group }, row) => ({ group, labels: goldLabels[row].map((id) => classIndices.get(id)!) })),
    terms: ({ ngrams, affixes, lead }) =>
      (countsByConfig[`${ngrams} ${affixes} ${lead}`] ??= countTerms(texts, { preparation, ngrams, affixes, lead })),
  };
}

export function buildTargets({ multi, classes, items }: Corpus, rows: number[]): Targets {
  return { multi, classes: classes.length, labels: rows.map((row) => items[row].labels) };
}

/** Whether enough classes (two, or one if multi-label) have `minGroups` positive and `minGroups` negative groups. */
export function hasEnoughExamples({ multi, classes, items }: Corpus, minGroups: number): boolean {
  function hasMinGroups(predicate: (item: CorpusItem) => boolean): boolean {
    const groups = new Set<CorpusItem['group']>();
    return items.some((item) => predicate(item) && groups.add(item.group).size >= minGroups);
  }
  const learnableClasses = [...classes.keys()].filter(
    (label) =>
      hasMinGroups(({ labels }) => labels.includes(label)) && hasMinGroups(({ labels }) => !labels.includes(label)),
  );
  return learnableClasses.length >= (multi ? 1 : 2);
}

export function requireEnoughExamples(corpus: Corpus, minGroups: number, purpose: string): void {
  if (hasEnoughExamples(corpus, minGroups)) return;
  const { multi, classes, items } = corpus;
  const requirement = multi
    ? `a label with at least ${minGroups} gold documents that have it and ${minGroups} that do not`
    : `two labels with at least ${minGroups} gold documents each`;
  const sameLabelNote = !multi && classes.length === 1 && items.length > 1 ? ', all with the same answer' : '';
  throw new UserError(
    `${purpose} needs ${requirement}. Outside the blind sample the project has ${items.length.toLocaleString('en')}${sameLabelNote}. ` +
      `Decide more documents first; those of one patient, and duplicates, count once.`,
  );
}
