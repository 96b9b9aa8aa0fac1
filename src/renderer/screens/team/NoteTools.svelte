<script lang="ts">
  import type { OpenDocument } from '../../api.ts';
  import AnswerSummary from '../../components/AnswerSummary.svelte';
  import DocumentTools from './DocumentTools.svelte';

  const { document }: { document: OpenDocument } = $props();
  const imported = $derived(document.gold?.provenance === 'imported');
</script>

{#if document.gold}
  <span class="row gold">
    <span class="muted small clipped">{imported ? 'Imported gold, which you can correct' : 'Gold'}</span>
    <AnswerSummary answer={document.gold} maxCount={2} />
  </span>
{/if}
<DocumentTools {document} removable />

<style>
  .gold {
    min-width: 0;
    margin-right: 8px;
  }
</style>
