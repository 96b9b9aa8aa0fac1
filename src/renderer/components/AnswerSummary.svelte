<script lang="ts">
  import type { SummaryProps } from '../questions/question-panel.ts';
  import { getQuestionPanel } from '../questions/registry.ts';

  const { answer, maxCount }: SummaryProps = $props();
  const { Summary } = $derived(getQuestionPanel());
</script>

<Summary {answer} {maxCount} />
