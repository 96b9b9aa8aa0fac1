<script lang="ts">
  import { getLabelName } from '../../shared/task.ts';
  import { session } from '../state/session.svelte.ts';
  import { getLabelHue } from './hues.ts';

  interface Props {
    labels: string[];
    /** The only label whose heat map is displayed, or null for all labels. */
    isolatedLabel: string | null;
    onpick: (label: string | null) => void;
  }

  const { labels, isolatedLabel, onpick }: Props = $props();

  /** Keeps the focus on the note after a click, so that the decision shortcuts still work. */
  const keepFocus = (event: MouseEvent): void => event.preventDefault();
</script>

<div class="row legend" role="group" aria-label="Heat map">
  <span class="muted small">Heat map</span>
  <button class="quiet" aria-pressed={isolatedLabel === null} onmousedown={keepFocus} onclick={() => onpick(null)}>
    All
  </button>
  {#each labels as label (label)}
    <button
      class="quiet tinted"
      aria-pressed={isolatedLabel === label}
      style:--hue={getLabelHue(session.task, label)}
      onmousedown={keepFocus}
      onclick={() => onpick(isolatedLabel === label ? null : label)}
    >
      <span class="swatch"></span>
      <span class="clipped">{getLabelName(session.task, label)}</span>
    </button>
  {/each}
</div>

<style>
  .legend {
    flex-wrap: wrap;
    gap: 2px 4px;
    user-select: none;
  }

  button {
    max-width: 100%;
    min-height: 24px;
    padding: 0 8px;
    font-size: 12px;
  }

  [aria-pressed='true'] {
    border-color: var(--tint-line, var(--muted));
  }

  .swatch {
    flex: none;
    width: 22px;
    height: 8px;
    border-radius: 2px;
    background: linear-gradient(to right, var(--tint), var(--tint-line));
  }
</style>
