<script lang="ts">
  import { getQuestionPanel } from '../../questions/registry.ts';
  import { useKeys } from '../../state/keys.svelte.ts';
  import EvidenceQuote from './EvidenceQuote.svelte';
  import { getLabelling, IGNORED_INPUT_MESSAGE } from './labelling.svelte.ts';

  const labelling = getLabelling();
  const { selection, deferredSuggestion, document } = $derived(labelling);
  const { NoticeSummary } = $derived(getQuestionPanel());

  useKeys('Deciding', [
    { keys: ['v'], title: 'View the newer suggestion', run: () => labelling.showDeferredSuggestion() },
  ]);
</script>

{#if selection && document}
  <p class="notice" role="group" aria-label="Selected words">
    <span class="muted small">Evidence for the next label that you choose</span>
    <EvidenceQuote
      quote={document.text.slice(selection.start, selection.end)}
      onremove={() => (labelling.selection = null)}
    />
  </p>
{/if}
{#if deferredSuggestion}
  <p class="notice good row small" role="status">
    <span class="title">Newer suggestion</span>
    <span class="grow row">
      <NoticeSummary prediction={deferredSuggestion} />
    </span>
    <button onclick={() => labelling.showDeferredSuggestion()}>View <kbd>V</kbd></button>
  </p>
{/if}
{#if labelling.wasInputIgnored}<p class="notice warning small" role="status">{IGNORED_INPUT_MESSAGE}</p>{/if}

<style>
  p {
    padding: 5px 6px 5px 10px;
    white-space: normal;
  }

  .title,
  button {
    flex: none;
  }
</style>
