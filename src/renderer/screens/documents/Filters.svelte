<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { stateTitles } from '../../../shared/filter.ts';
  import BatchSelect from '../../components/BatchSelect.svelte';
  import { getQuestionPanel } from '../../questions/registry.ts';
  import { navigation } from '../../state/navigation.svelte.ts';

  const { onlistkey }: { onlistkey: (key: string) => void } = $props();
  const filter = $derived(navigation.filter);
  const { LabelFilter } = $derived(getQuestionPanel());
  const labelFilters = [
    ['label', 'Gold label', 'Any label'],
    ['suggested', 'Suggested label', 'Any suggestion'],
  ] as const;

  function forwardListKey(event: KeyboardEvent): void {
    if (event.isComposing || !['ArrowUp', 'ArrowDown', 'Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    onlistkey(event.key);
  }
</script>

<input
  id="search"
  type="search"
  aria-label="Search"
  placeholder="Words, “a phrase” or an id"
  maxlength="500"
  autocomplete="off"
  bind:value={filter.search}
  onkeydown={forwardListKey}
/>
<select aria-label="State" bind:value={() => filter.state ?? null, (state) => (filter.state = state ?? undefined)}>
  <option value={null}>Any state</option>
  {#each Object.entries(stateTitles) as [state, title] (state)}<option value={state}>{title}</option>{/each}
</select>
{#each labelFilters as [key, title, placeholder] (key)}
  <LabelFilter {title} {placeholder} labelId={filter[key]} onchange={(labelId) => (filter[key] = labelId)} />
{/each}
<BatchSelect value={filter.batch ?? null} onchange={(batch) => (filter.batch = batch ?? undefined)} />
{#if filter.rows}
  <button title="Remove this filter" onclick={() => (filter.rows = undefined)}>
    {navigation.filterTitle}
    <X size={14} />
  </button>
{/if}

<style>
  #search {
    width: clamp(210px, 21vw, 280px);
  }

  select {
    max-width: clamp(140px, 15vw, 190px);
  }
</style>
