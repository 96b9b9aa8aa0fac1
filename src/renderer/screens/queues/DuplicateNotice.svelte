<script lang="ts">
  import { formatPlural } from '../../../shared/format.ts';
  import { api, type OpenDocument } from '../../api.ts';
  import { Query } from '../../state/requests.svelte.ts';
  import DuplicateCard from './DuplicateCard.svelte';

  const { document }: { document: OpenDocument } = $props();
  // Derived, so that a refreshed suggestion does not repeat the query.
  const row = $derived(document.row);
  const duplicates = new Query(async () => ({ row, set: await api.duplicates.of({ row }) }));
  const set = $derived(duplicates.value?.row === row ? duplicates.value.set : null);
</script>

{#if set}
  <DuplicateCard
    {set}
    size={set.size - 1}
    title="{set.exact ? 'The same' : 'Nearly the same'} text as {formatPlural(set.size - 1, 'other document')}"
  />
{/if}
