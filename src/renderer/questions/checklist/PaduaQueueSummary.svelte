<script lang="ts">
  import { computePaduaScore } from '../../../shared/padua.ts';
  import type { Prediction } from '../../../shared/suggestion.ts';

  const { prediction }: { prediction: Prediction } = $props();
  const { score, risk, couldChange } = $derived(computePaduaScore(prediction));
</script>

<span class="tag" title={couldChange ? 'What is not documented could make it high' : undefined}>
  {score}
  {couldChange ? 'low?' : risk}
</span>
