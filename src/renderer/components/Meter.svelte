<script lang="ts">
  import { describeProgress, type Progress } from '../../shared/progress.ts';

  const { progress, title = '' }: { progress: Progress; title?: string } = $props();
  const progressText = $derived(describeProgress({ ...progress, step: progress.step ?? title }));
</script>

<span class="row">
  {#if progress.total}
    <progress aria-label={title || progress.step} value={progress.done} max={progress.total}></progress>
  {:else}
    <progress aria-label={title || progress.step}></progress>
  {/if}
  <span class="clipped muted number">{progressText}</span>
</span>

<style>
  .row {
    min-width: 0;
  }

  progress {
    flex: none;
    width: var(--meter-width, 160px);
  }
</style>
