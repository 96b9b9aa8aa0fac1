<script lang="ts">
  import { untrack } from 'svelte';
  import { session } from '../state/session.svelte.ts';

  /** `value` is an import batch's row, or null for all. The select is hidden if there is no other option. */
  const { value, onchange }: { value: number | null; onchange: (batch: number | null) => void } = $props();

  // A batch that was withdrawn, or lost its last document, would otherwise remain as a filter that matches nothing.
  $effect(() => {
    if (value !== null && !session.project.batches.some(({ row }) => row === value)) untrack(() => onchange(null));
  });
</script>

{#if session.project.batches.length > 1 || value !== null}
  <select aria-label="Import batch" bind:value={() => value, onchange}>
    <option value={null}>All imports</option>
    {#each session.project.batches as batch (batch.row)}
      <option value={batch.row}>{batch.row}. {batch.name}</option>
    {/each}
  </select>
{/if}

<style>
  select {
    max-width: 260px;
  }
</style>
