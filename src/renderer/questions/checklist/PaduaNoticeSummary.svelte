<script lang="ts">
  import { computePaduaScore } from '../../../shared/padua.ts';
  import type { Prediction } from '../../../shared/suggestion.ts';

  const { prediction }: { prediction: Prediction } = $props();
</script>

Total {computePaduaScore(prediction).score}
