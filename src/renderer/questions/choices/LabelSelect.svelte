<script lang="ts">
  import { session } from '../../state/session.svelte.ts';
  import type { LabelFilterProps } from '../question-panel.ts';

  const { title, placeholder, labelId, onchange }: LabelFilterProps = $props();
</script>

<select aria-label={title} bind:value={() => labelId ?? null, (id) => onchange(id ?? undefined)}>
  <option value={null}>{placeholder}</option>
  {#each session.task.labels as { id, name } (id)}<option value={id}>{name}</option>{/each}
</select>

<style>
  select {
    max-width: clamp(140px, 15vw, 190px);
  }
</style>
