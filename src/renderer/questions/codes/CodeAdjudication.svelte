<script lang="ts">
  import { type AdjudicationChoices, listAdmissionFlags, listPrincipals } from '../../../shared/adjudication.ts';
  import { api } from '../../api.ts';
  import { Query } from '../../state/requests.svelte.ts';
  import { session } from '../../state/session.svelte.ts';
  import { LabelSelection } from '../choices/label-selection.svelte.ts';
  import ResolveDifferences from '../choices/ResolveDifferences.svelte';
  import type { AdjudicationProps } from '../question-panel.ts';
  import { admissionTitles } from './code-list.svelte.ts';
  import CodeDialog from './CodeDialog.svelte';

  const { adjudicating, date }: AdjudicationProps = $props();
  const selection = new LabelSelection(() => adjudicating.answers);
  const releaseQuery = $derived({ system: session.task.settings.codeSystem, date });
  const review = new Query(() => api.icd.review({ ...releaseQuery, codes: selection.labels }));
  const principals = $derived(listPrincipals(adjudicating.answers, selection.keptLabels));

  let principal = $state<string>();
  let isAdding = $state(false);
  const presentOnAdmission: NonNullable<AdjudicationChoices['presentOnAdmission']> = $state({});

  function saveCodes(labels: string[]): void {
    void adjudicating.decide({
      labels,
      principal: principals.length > 1 ? principal : undefined,
      presentOnAdmission: { ...presentOnAdmission },
    });
  }
</script>

<ResolveDifferences
  {adjudicating}
  {selection}
  noun="code"
  titles={review.value?.titles}
  shortcuts={[{ keys: ['l'], title: 'Look up a code that nobody gave', run: () => (isAdding = true) }]}
  onsave={saveCodes}
>
  {#snippet labelDetails(code)}
    {const flags = $derived(selection.isKept(code) ? listAdmissionFlags(adjudicating.answers, code) : [])}
    {#if flags.length > 1}
      <select aria-label="Whether {code} was present on admission" bind:value={presentOnAdmission[code]}>
        <option value={undefined} disabled>Present on admission? The answers differ</option>
        {#each flags as flag (flag)}<option value={flag}>{admissionTitles[flag]}</option>{/each}
      </select>
    {/if}
  {/snippet}
  {#if principals.length > 1}
    <select aria-label="Principal diagnosis" bind:value={principal}>
      <option value={undefined} disabled>Principal diagnosis? The answers differ</option>
      {#each principals as code (code)}<option value={code}>Principal: {code}</option>{/each}
    </select>
  {/if}
  <button class="quiet" onclick={() => (isAdding = true)}>Add a code <kbd>L</kbd></button>
</ResolveDifferences>

{#if isAdding}
  <CodeDialog
    {releaseQuery}
    initialQuery=""
    onpick={(code) => (selection.choices.set(code, true), (isAdding = false))}
    onclose={() => (isAdding = false)}
  />
{/if}
