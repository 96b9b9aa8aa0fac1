import { SvelteMap } from 'svelte/reactivity';
import { compareLabelSets } from '../../../shared/adjudication.ts';
import type { Answer } from '../../../shared/answer.ts';
import { session } from '../../state/session.svelte.ts';

/** The labels that an adjudicator keeps or drops. Until changed, a label is kept if every answer has it. */
export class LabelSelection {
  /** Whether to keep each label that the adjudicator has decided on. */
  readonly choices = new SvelteMap<string, boolean>();
  readonly #comparison: ReturnType<typeof compareLabelSets>;
  readonly disputed: string[];
  /** The disputed labels first. */
  readonly labels: string[];
  readonly keptLabels: string[];
  readonly undecidedCount: number;

  constructor(getAnswers: () => Answer[]) {
    this.#comparison = $derived(compareLabelSets(getAnswers()));
    this.disputed = $derived(this.#comparison.disputed);
    this.labels = $derived(
      listDistinct(
        this.disputed,
        this.#comparison.agreed,
        session.task.labels.map(({ id }) => id),
        [...this.choices.keys()],
      ),
    );
    this.keptLabels = $derived(
      listDistinct(...getAnswers().map(({ labels }) => labels), this.labels).filter((label) => this.isKept(label)),
    );
    this.undecidedCount = $derived(this.disputed.filter((label) => !this.choices.has(label)).length);
  }

  /** Undefined for a disputed `label` that has not been decided. */
  isKept(label: string): boolean | undefined {
    const { agreed, disputed } = this.#comparison;
    return this.choices.get(label) ?? (disputed.includes(label) ? undefined : agreed.includes(label));
  }
}

function listDistinct(...lists: string[][]): string[] {
  return [...new Set(lists.flat())];
}
