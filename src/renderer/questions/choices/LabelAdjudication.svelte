<script lang="ts">
  import type { AdjudicationProps } from '../question-panel.ts';
  import { LabelSelection } from './label-selection.svelte.ts';
  import ResolveDifferences from './ResolveDifferences.svelte';

  const { adjudicating }: AdjudicationProps = $props();
  const selection = new LabelSelection(() => adjudicating.answers);
</script>

<ResolveDifferences {adjudicating} {selection} noun="label" onsave={(labels) => adjudicating.decide({ labels })} />
