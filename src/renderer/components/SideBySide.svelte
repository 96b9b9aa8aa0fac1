<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatCount } from '../../shared/format.ts';

  interface Props {
    label: string;
    /** The entries of the sidebar. */
    parts: { title: string; current: boolean; count?: number; show: () => void }[];
    children: Snippet;
  }

  const { label, parts, children }: Props = $props();
</script>

<div class="columns">
  <div class="stack parts" role="group" aria-label={label}>
    {#each parts as { title, current, count, show }, index (index)}
      <button class="quiet" aria-pressed={current} onclick={show}>
        <span class="grow clipped">{title}</span>
        {#if count}<span class="tag">{formatCount(count)}</span>{/if}
      </button>
    {/each}
  </div>
  {@render children()}
</div>

<style>
  .columns {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(150px, 14vw, 190px) minmax(0, 1fr);
    height: 100%;
  }

  .parts {
    gap: 2px;
    padding: 14px 8px;
    border-right: 1px solid var(--line);
    overflow-y: auto;
  }

  button {
    color: var(--muted);
    text-align: left;
  }

  [aria-pressed='true'],
  [aria-pressed='true']:hover:enabled {
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
