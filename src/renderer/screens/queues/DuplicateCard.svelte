<script lang="ts">
  import { formatCount } from '../../../shared/format.ts';
  import type { DuplicateSet } from '../../api.ts';
  import DuplicateLine from './DuplicateLine.svelte';

  /** `size` is the total document count, including those that `set.documents` omits. */
  const { set, size, title }: { set: DuplicateSet; size: number; title: string } = $props();
</script>

<div class="set" role="group" aria-label={title}>
  <div class="row heading">
    <strong class="grow">{title}</strong>
    {#if set.conflict}<span class="tag conflict">Conflicting labels</span>{/if}
  </div>
  {#if set.documents.length}
    <ul class="plain-list">
      {#each set.documents as document (document.row)}<DuplicateLine {document} />{/each}
    </ul>
    {#if size > set.documents.length}
      <p class="muted small heading">and {formatCount(size - set.documents.length)} more</p>
    {/if}
  {/if}
</div>

<style>
  .set {
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .heading {
    padding: 4px 10px;
  }

  strong {
    font-weight: 550;
  }

  .conflict {
    background: var(--warning-soft);
    color: var(--warning);
  }
</style>
