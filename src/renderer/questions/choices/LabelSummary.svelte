<script lang="ts">
  import LabelTags from '../../components/LabelTags.svelte';
  import type { SummaryProps } from '../question-panel.ts';

  const { answer, maxCount }: SummaryProps = $props();
</script>

<LabelTags labels={answer.labels} {maxCount} />
