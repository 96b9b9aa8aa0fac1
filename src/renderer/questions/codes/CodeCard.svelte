<script lang="ts">
  import LabelCard from '../choices/LabelCard.svelte';
  import type { AnswerCardProps } from '../question-panel.ts';

  const { answer, answers }: AnswerCardProps = $props();
</script>

<LabelCard {answer} {answers} />
{#if answer.coding?.principal}<p class="small">Principal: {answer.coding.principal}</p>{/if}
