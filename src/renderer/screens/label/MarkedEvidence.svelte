<script lang="ts">
  import type { Answer } from '../../../shared/answer.ts';
  import LabelTags from '../../components/LabelTags.svelte';
  import EvidenceQuote from './EvidenceQuote.svelte';
  import { getLabelling } from './labelling.svelte.ts';

  /** Lists the evidence in `answer` that the annotator marked. */
  const { answer, text }: { answer: Answer; text: string } = $props();
  const labelling = getLabelling();

  const spans = $derived(answer.evidence.filter(({ suggested }) => !suggested));

  function removeEvidence(index: number): void {
    labelling.updateDraft({ answer: { ...answer, evidence: answer.evidence.filter((span) => span !== spans[index]) } });
    labelling.focusNote();
  }
</script>

{#if spans.length}
  <div>
    <h3 class="caption">Your evidence</h3>
    <ul class="plain-list" aria-label="Your evidence">
      {#each spans as { label, start, end }, index (index)}
        <li>
          <EvidenceQuote quote={text.slice(start, end)} onremove={() => removeEvidence(index)}>
            <span class="label"><LabelTags labels={[label]} /></span>
          </EvidenceQuote>
        </li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  .label {
    display: flex;
    max-width: 45%;
  }
</style>
