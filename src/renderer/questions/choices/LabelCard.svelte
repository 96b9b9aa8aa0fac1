<script lang="ts">
  import { compareLabelSets } from '../../../shared/adjudication.ts';
  import LabelTags from '../../components/LabelTags.svelte';
  import type { AnswerCardProps } from '../question-panel.ts';

  const { answer, answers }: AnswerCardProps = $props();
  const { disputed } = $derived(compareLabelSets(answers));
  /** The disputed labels first. */
  const labels = $derived(
    answer.labels.toSorted((a, b) => Number(disputed.includes(b)) - Number(disputed.includes(a))),
  );
</script>

<div class="row wrap labels">
  {#each labels as label (label)}<LabelTags labels={[label]} />{:else}<LabelTags labels={[]} />{/each}
</div>

<style>
  .labels {
    gap: 4px;
  }
</style>
