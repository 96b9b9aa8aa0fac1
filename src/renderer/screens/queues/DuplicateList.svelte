<script lang="ts">
  import { formatCount, formatPlural } from '../../../shared/format.ts';
  import { api } from '../../api.ts';
  import Empty from '../../components/Empty.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import { Query } from '../../state/requests.svelte.ts';
  import DuplicateCard from './DuplicateCard.svelte';

  const list = new Query(() => api.duplicates.list({ count: 200, each: 6 }));
</script>

<JobProgress kind="listDuplicates" />
<Loaded query={list}>
  {#snippet children({ total, conflicts, sets })}
    {#if total}
      <p class="muted">
        {formatPlural(total, 'set')}, {formatCount(conflicts)} with conflicting labels. Open a document to change its decision.
        {#if total > sets.length}These are the first {sets.length}; <code>assay duplicates</code> lists them all.{/if}
      </p>
      {#each sets as set (set.documents[0].row)}
        <DuplicateCard
          {set}
          size={set.size}
          title="{formatPlural(set.size, 'document')} with {set.exact ? '' : 'nearly '}the same text"
        />
      {/each}
    {:else}
      <Empty title="No duplicates"><p>No two documents have the same text, or nearly the same.</p></Empty>
    {/if}
  {/snippet}
</Loaded>
