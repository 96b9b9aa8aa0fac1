<script lang="ts" module>
  export type State = 'yes' | 'no' | 'unknown';
</script>

<script lang="ts">
  import { getLabelHue } from '../../components/hues.ts';
  import { session } from '../../state/session.svelte.ts';

  interface Props {
    item: string;
    title: string;
    points: number;
    key: string;
    state: State;
    /** The reason for the suggested state. */
    grounds?: string;
    /** Whether the answer differs from the suggestion. */
    changed: boolean;
    /** Whether this item alone would make the risk high. */
    decisive: boolean;
    onset: (state: State) => void;
    onshow: () => void;
  }

  const choices: [State, string, string][] = [
    ['yes', 'Yes', 'Yes'],
    ['no', 'No', 'No'],
    ['unknown', '?', 'Not documented'],
  ];

  const { item, title, points, key, state, grounds, changed, decisive, onset, onshow }: Props = $props();
</script>

<li id="item-{item}" class={['row', { tinted: state === 'yes' }]} style:--hue={getLabelHue(session.task, item)}>
  <kbd>{key}</kbd>
  <div class="grow words">
    <span class="row title">
      <span class="clipped" {title}>{title}</span>
      <span class="number muted small">{state === 'yes' ? '+' : ''}{points}</span>
    </span>
    {#if grounds}
      <button class={['quiet small', { changed }]} title={grounds} onclick={onshow}>
        <span class="clipped">{grounds}</span>
      </button>
    {/if}
  </div>
  <div class="choices" role="group" aria-label={title}>
    {#each choices as [choice, caption, name] (choice)}
      <button
        class={[choice, { decisive }]}
        aria-label={name}
        title={name}
        aria-pressed={state === choice}
        onmousedown={(event) => event.preventDefault()}
        onclick={() => onset(choice)}
      >
        {caption}
      </button>
    {/each}
  </div>
</li>

<style>
  li {
    gap: 8px;
    min-height: 28px;
    margin: 0 -6px 1px;
    padding: 1px 6px;
    border-radius: 6px;
    /* Keeps the row from scrolling under the sticky total. */
    scroll-margin-bottom: 90px;
  }

  .tinted {
    background: var(--tint);
  }

  .words {
    min-width: 0;
    line-height: 1.2;
  }

  .title {
    align-items: baseline;
    gap: 6px;
  }

  .tinted .title {
    font-weight: 620;
  }

  .words button {
    display: flex;
    max-width: 100%;
    min-height: 0;
    padding: 0;
    border: 0;
    color: var(--muted);
    font-weight: 400;
    line-height: 1.2;
  }

  .tinted .words button,
  .tinted .number {
    color: var(--tint-text);
  }

  .changed {
    text-decoration: line-through;
  }

  .choices {
    display: flex;
    flex: none;
    gap: 2px;
  }

  .choices button {
    min-width: 30px;
    min-height: 24px;
    padding: 0 5px;
    border-color: transparent;
    background: none;
    color: var(--muted);
    font-size: 12px;
  }

  .choices [aria-pressed='true'] {
    border-color: var(--line-strong);
    background: var(--surface);
    color: var(--text);
    font-weight: 650;
  }

  .choices .unknown[aria-pressed='true'] {
    border-style: dashed;
  }

  .choices .unknown.decisive[aria-pressed='true'] {
    border-color: var(--warning);
    color: var(--warning);
  }
</style>
