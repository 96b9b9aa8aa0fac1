<script lang="ts">
  import type { SubjectSummary } from '../../api.ts';
  import AnswerSummary from '../../components/AnswerSummary.svelte';
  import { navigation } from '../../state/navigation.svelte.ts';

  const { document }: { document: SubjectSummary } = $props();
</script>

<li>
  <button class="quiet row" onclick={() => navigation.openDocument(document.row)}>
    <span class="id clipped">{document.id}</span>
    <span class="grow muted clipped">{document.preview}</span>
    {#if document.labels}<AnswerSummary
        answer={{ labels: document.labels, value: document.value }}
        maxCount={2}
      />{:else}<span class="muted small"> No gold </span>{/if}
  </button>
</li>

<style>
  button {
    width: 100%;
    font-weight: 400;
    text-align: left;
  }

  .id {
    flex: none;
    max-width: 30%;
    font-weight: 550;
  }
</style>
