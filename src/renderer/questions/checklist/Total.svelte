<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { PaduaScore } from '../../../shared/padua.ts';

  const { total, ondeny, children }: { total: PaduaScore; ondeny: () => void; children: Snippet } = $props();
  const { score, risk, notDocumented, couldChange } = $derived(total);
</script>

<div class="row">
  <p class="grow total" role="status">
    Total <strong class="number">{score}</strong>
    <strong class={risk}>{risk === 'high' ? 'High risk' : 'Low risk'}</strong>
  </p>
  {@render children()}
</div>
{#if notDocumented.length}
  <div class="row small">
    <p class={['grow', couldChange ? 'could' : 'muted']}>
      {notDocumented.length} not documented (?) {couldChange ? 'could make it high' : 'cannot change the risk'}
    </p>
    <button class="quiet" title="Answer “no” to these" onclick={ondeny}>All no <kbd>N</kbd></button>
  </div>
{/if}

<style>
  .total {
    display: flex;
    align-items: baseline;
    gap: 8px;
    white-space: nowrap;
  }

  .number {
    color: var(--text);
    font-size: 20px;
  }

  .high {
    color: var(--danger);
  }

  .could {
    color: var(--warning);
    font-weight: 600;
  }

  .quiet {
    min-height: 24px;
    padding-block: 0;
  }
</style>
