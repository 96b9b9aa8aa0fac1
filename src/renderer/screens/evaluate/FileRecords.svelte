<script lang="ts">
  import type { EvaluatedDocument } from '../../../shared/assessment.ts';
  import { formatCount, formatLabels } from '../../../shared/format.ts';
  import { getLabelName } from '../../../shared/task.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { session } from '../../state/session.svelte.ts';

  interface Props {
    title: string;
    documents: EvaluatedDocument[];
    /** The length to which each text was truncated. */
    excerptLength: number;
    onclose: () => void;
  }

  const PAGE_SIZE = 50;

  const { title, documents, excerptLength, onclose }: Props = $props();
  let visibleCount = $state(PAGE_SIZE);
  const formatLabelIds = (labels: string[]): string => formatLabels(labels.map((id) => getLabelName(session.task, id)));
</script>

<Dialog {title} width={760} {onclose}>
  <ul class="plain-list stack">
    {#each documents.slice(0, visibleCount) as document (document.id)}
      <li>
        <h3>{document.id}</h3>
        <p class="muted small">
          Gold: {formatLabelIds(document.gold)}. Suggested: {formatLabelIds(document.suggested)}.
        </p>
        <p>{document.excerpt}{document.excerpt.length < excerptLength ? '' : '…'}</p>
      </li>
    {/each}
  </ul>
  {#if visibleCount < documents.length}
    <button onclick={() => (visibleCount += PAGE_SIZE)}>
      Show more of the other {formatCount(documents.length - visibleCount)}
    </button>
  {/if}
</Dialog>
