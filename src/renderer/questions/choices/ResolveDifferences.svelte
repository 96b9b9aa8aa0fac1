<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatPlural } from '../../../shared/format.ts';
  import { getLabelName } from '../../../shared/task.ts';
  import type { AdjudicationState } from '../../screens/team/adjudication/adjudicating.svelte.ts';
  import { type Shortcut, useKeys } from '../../state/keys.svelte.ts';
  import { session } from '../../state/session.svelte.ts';
  import type { LabelSelection } from './label-selection.svelte.ts';

  interface Props {
    adjudicating: AdjudicationState;
    selection: LabelSelection;
    /** What the save button calls a label. */
    noun: string;
    /** By index in `selection.labels`. */
    titles?: (string | null)[];
    shortcuts?: Shortcut[];
    /** Rendered under each label's row. */
    labelDetails?: Snippet<[label: string]>;
    /** Rendered above the save button. */
    children?: Snippet;
    onsave: (keptLabels: string[]) => unknown;
  }

  const { adjudicating, selection, noun, titles, shortcuts = [], labelDetails, children, onsave }: Props = $props();
  const { answers } = $derived(adjudicating);
  const { labels, disputed, keptLabels, undecidedCount } = $derived(selection);
  let activeIndex = $state(0);

  function activateRow(index: number): void {
    activeIndex = Math.max(0, Math.min(labels.length - 1, index));
    adjudicating.spotlight =
      answers.flatMap(({ evidence }) => evidence).find(({ label }) => label === labels[activeIndex]) ?? null;
  }

  function decideRow(index: number, isKept: boolean): void {
    if (!adjudicating.admitInput() || labels[index] === undefined) return;
    selection.choices.set(labels[index], isKept);
    activateRow(index + 1);
  }

  function saveLabels(): void {
    if (!undecidedCount) onsave(keptLabels);
  }

  // svelte-ignore state_referenced_locally (shortcuts are registered once)
  useKeys('Ruling', [
    {
      keys: ['y', 'n'],
      keyLabel: 'Y N',
      title: 'Keep or drop this one, and go to the next',
      run: (key) => decideRow(activeIndex, key === 'y'),
    },
    {
      keys: ['ArrowUp', 'ArrowDown'],
      title: 'Move through the list',
      run: (key) => activateRow(activeIndex + (key === 'ArrowUp' ? -1 : 1)),
      repeats: true,
    },
    ...shortcuts,
    { keys: ['Enter'], title: 'Save, once every difference is decided', run: saveLabels },
  ]);
</script>

{#each labels as label, index (label)}
  {const name = $derived(getLabelName(session.task, label))}
  {const isKept = $derived(selection.isKept(label))}
  {#if index === disputed.length}<p class="muted small">No difference:</p>{/if}
  <div
    class="row line"
    aria-current={index === activeIndex}
    {@attach (line) => void (index === activeIndex && line.scrollIntoView({ block: 'nearest' }))}
  >
    <span class="grow clipped" title={titles?.[index]}>
      <strong>{name}</strong>
      {titles?.[index] ?? ''}
    </span>
    {#if index < disputed.length}
      <span class="muted small votes">
        {answers.filter((answer) => answer.labels.includes(label)).length} of {answers.length}
      </span>
    {/if}
    <button aria-label="Yes, keep {name}" aria-pressed={isKept === true} onclick={() => decideRow(index, true)}>
      Yes
    </button>
    <button aria-label="No, drop {name}" aria-pressed={isKept === false} onclick={() => decideRow(index, false)}>
      No
    </button>
  </div>
  {@render labelDetails?.(label)}
{/each}
{@render children?.()}
<button class="primary" disabled={undecidedCount > 0} onclick={saveLabels}>
  {#if undecidedCount}
    {formatPlural(undecidedCount, 'difference')} to decide, by Y or N
  {:else}
    Save {formatPlural(keptLabels.length, noun)} <kbd>Enter</kbd>
  {/if}
</button>

<style>
  .line {
    gap: 4px;
    padding: 3px 4px 3px 8px;
    border-radius: var(--radius);
    scroll-margin: 44px;
  }

  [aria-current='true'] {
    background: var(--accent-soft);
  }

  .votes {
    margin-right: 4px;
    white-space: nowrap;
  }

  .line button {
    min-height: 26px;
    padding: 0 8px;
    color: var(--muted);
  }

  .line [aria-pressed='true'],
  .line [aria-pressed='true']:hover:enabled {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary {
    position: sticky;
    bottom: 0;
    flex: none;
    min-height: 36px;
  }
</style>
