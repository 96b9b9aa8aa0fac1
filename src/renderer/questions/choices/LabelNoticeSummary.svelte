<script lang="ts">
  import { hasOpinion, type Prediction } from '../../../shared/suggestion.ts';
  import LabelTags from '../../components/LabelTags.svelte';

  const { prediction }: { prediction: Prediction } = $props();
</script>

{#if hasOpinion(prediction)}<LabelTags labels={prediction.labels} maxCount={1} />{/if}
