<script lang="ts">
  import type { LabelFilterProps } from '../question-panel.ts';

  const { title, labelId, onchange }: LabelFilterProps = $props();
</script>

<input
  aria-label={title}
  placeholder={title.replace('label', 'code')}
  bind:value={() => labelId ?? '', (code) => onchange(code.trim().toUpperCase() || undefined)}
/>

<style>
  input {
    width: 130px;
  }
</style>
