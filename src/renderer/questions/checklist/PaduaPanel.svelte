<script lang="ts">
  import type { Answer } from '../../../shared/answer.ts';
  import {
    addSuggestedEvidence,
    type PaduaItem,
    paduaItemIds,
    paduaItems,
    NOT_A_DEVICE,
    computePaduaScore,
  } from '../../../shared/padua.ts';
  import type { OpenDocument } from '../../api.ts';
  import { useKeys } from '../../state/keys.svelte.ts';
  import { getLabelling } from '../../screens/label/labelling.svelte.ts';
  import MarkedEvidence from '../../screens/label/MarkedEvidence.svelte';
  import SuggestionSource from '../../screens/label/SuggestionSource.svelte';
  import ItemRow, { type State } from './ItemRow.svelte';
  import Total from './Total.svelte';

  const KEYS = [...'1234567890-'];
  /** The first press always changes the total. */
  const NEXT_STATE: Record<State, State> = { unknown: 'yes', yes: 'no', no: 'unknown' };

  const { document }: { document: OpenDocument } = $props();
  const labelling = getLabelling();
  const suggestion = $derived(labelling.suggestion);
  const savedAnswer = $derived(document.decision?.kind === 'answer' ? document.decision.answer : undefined);
  const suggestedAnswer = $derived<Answer>({
    labels: suggestion?.labels ?? [],
    absent: suggestion?.absent ?? [],
    evidence: [],
  });
  const answer = $derived(labelling.draft.answer ?? savedAnswer ?? suggestedAnswer);
  const total = $derived(computePaduaScore(answer));
  const submitLabel = $derived(
    labelling.draft.answer || (!savedAnswer && !suggestion) ? 'Save' : savedAnswer ? 'Keep' : 'Accept',
  );
  const isPending = $derived(document.suggestion === 'pending' && answer === suggestedAnswer);

  function getItemState(item: PaduaItem, { labels, absent }: Answer): State {
    return labels.includes(item) ? 'yes' : absent?.includes(item) ? 'no' : 'unknown';
  }

  function setItemState(item: PaduaItem, state: State): void {
    const omitItem = (ids: string[] = []): string[] => ids.filter((id) => id !== item);
    const selected = labelling.selection ? [{ label: item, ...labelling.selection }] : [];
    labelling.updateDraft({
      answer: {
        labels: paduaItemIds.filter((id) => (id === item ? state === 'yes' : answer.labels.includes(id))),
        absent: [...omitItem(answer.absent), ...(state === 'no' ? [item] : [])],
        evidence:
          state === 'yes' ? [...answer.evidence, ...selected] : answer.evidence.filter(({ label }) => label !== item),
      },
    });
    labelling.selection = null;
  }

  function cycleItem(item: PaduaItem): void {
    if (!labelling.admitInput({ usesSuggestion: true })) return;
    const state = getItemState(item, answer);
    // An item that starts as "no" cycles in reverse, so that the first press also sets it to "yes".
    const isReversed = getItemState(item, savedAnswer ?? suggestedAnswer) === 'no';
    setItemState(item, labelling.selection ? 'yes' : isReversed ? NEXT_STATE[NEXT_STATE[state]] : NEXT_STATE[state]);
    window.document.getElementById(`item-${item}`)?.scrollIntoView({ block: 'nearest' });
  }

  function markUndocumentedAbsent(): void {
    if (labelling.admitInput({ usesSuggestion: true }))
      labelling.updateDraft({ answer: { ...answer, absent: [...total.absent, ...total.notDocumented] } });
  }

  function showNextEvidence(item: PaduaItem): void {
    const marks = labelling.marks!.filter(({ label }) => label === item);
    labelling.spotlight =
      marks[(marks.findIndex(({ start }) => start === labelling.spotlight?.start) + 1) % marks.length] ?? null;
  }

  $effect.pre(() => {
    const annotatorMarks = answer.evidence.map((span) => ({ ...span, status: 'present' as const }));
    labelling.marks = [...annotatorMarks, ...(suggestion?.evidence ?? [])].map((mark) =>
      mark.status === 'present' && !answer.labels.includes(mark.label!) ? { ...mark, status: 'negated' } : mark,
    );
  });

  const confirmAnswer = (): unknown =>
    isPending || labelling.accept(addSuggestedEvidence(answer, suggestion?.evidence ?? []));

  useKeys('Deciding', [
    {
      keys: KEYS,
      keyLabel: '1…9, 0, -',
      title: 'Turn an item to yes, no or not documented. Selected words become its evidence',
      run: (key) => cycleItem(paduaItemIds[KEYS.indexOf(key)]),
    },
    { keys: ['n'], title: 'Answer “no” to every item that is not documented', run: markUndocumentedAbsent },
    { keys: ['Enter'], title: 'Save the checklist as it stands', run: confirmAnswer },
  ]);
</script>

<SuggestionSource {document} />

<ul class="plain-list" aria-label="Padua items">
  {#each paduaItemIds as item, index (item)}
    <ItemRow
      {item}
      key={KEYS[index]}
      state={getItemState(item, answer)}
      grounds={suggestion?.grounds?.[item]}
      changed={suggestion !== null && getItemState(item, answer) !== getItemState(item, suggestedAnswer)}
      decisive={total.couldChange && computePaduaScore({ labels: [...answer.labels, item] }).risk === 'high'}
      onset={(state) => setItemState(item, state)}
      onshow={() => showNextEvidence(item)}
      {...paduaItems[item]}
    />
  {/each}
</ul>
<MarkedEvidence {answer} text={document.text} />

<div class="stack foot">
  <Total {total} ondeny={markUndocumentedAbsent}>
    <button class="primary" disabled={isPending} onclick={confirmAnswer}>{submitLabel} <kbd>Enter</kbd></button>
  </Total>
  <p class="muted small">{NOT_A_DEVICE}</p>
</div>

<style>
  ul {
    margin-block: -4px;
  }

  .foot {
    position: sticky;
    bottom: -14px;
    gap: 1px;
    margin: auto -6px -14px;
    padding: 6px 6px 4px;
    border-top: 1px solid var(--line);
    background: var(--ground);
  }
</style>
