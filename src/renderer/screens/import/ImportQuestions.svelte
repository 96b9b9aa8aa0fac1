<script lang="ts">
  import { formatCount, formatPlural } from '../../../shared/format.ts';
  import { describeReplacementQuestion } from '../../../shared/import-warnings.ts';
  import { describeRollback } from '../../../shared/import-messages.ts';
  import { session } from '../../state/session.svelte.ts';
  import type { ImportState, Questions } from './importing.svelte.ts';
  import ProblemList from './ProblemList.svelte';

  const MAX_LISTED_LABELS = 50;

  const { importing, questions }: { importing: ImportState; questions: Questions } = $props();
  const { date, unknownLabels, replacements, rejected, problems } = $derived(questions);
  const targets = $derived(session.task.labels.map(({ name }) => ({ as: name })));

  function answerAll(action: 'add' | 'ignore'): void {
    for (const answer of importing.labelAnswers) answer.action = action;
  }
  const outcome = $derived(
    questions.removal.kept ? describeRollback(questions.removal) : 'Nothing has been imported yet.',
  );
</script>

<p class="notice warning" role="alert">
  {outcome} Answer below, then import again.
</p>

{#if date}
  <fieldset>
    <legend>Which comes first in a date such as {date.example}?</legend>
    <div class="row">
      <label class="row">
        <input type="radio" name="order" value="day-first" required bind:group={importing.dateOrder} /> The day
      </label>
      <label class="row">
        <input type="radio" name="order" value="month-first" bind:group={importing.dateOrder} /> The month
      </label>
    </div>
  </fieldset>
{/if}

{#if unknownLabels.length}
  <fieldset class="stack labels">
    <legend>What should become of the labels that this project lacks?</legend>
    {#each unknownLabels.slice(0, MAX_LISTED_LABELS) as { name, uses, place }, index (name)}
      <div class="row">
        <strong class="clipped name" title={name}>{name}</strong>
        <select
          aria-label="Unknown label {name}"
          required
          bind:value={
            () => importing.labelAnswers[index].action ?? '',
            (action) => (importing.labelAnswers[index].action = action || undefined)
          }
        >
          <option value="">Choose…</option>
          {#each targets as target (target.as)}<option value={target}>Read as {target.as}</option>{/each}
          <option value="add">Add as a new label</option>
          <option value="ignore">Leave out</option>
        </select>
        <span class="muted small clipped">
          {uses > 1 ? `${formatPlural(uses, 'time')}, first at` : 'Once, at'}
          {importing.stripDirectory(place)}
        </span>
      </div>
    {/each}
    {#if unknownLabels.length > 1}
      <div class="row">
        {#if unknownLabels.length > MAX_LISTED_LABELS}<span class="muted">
            And {formatCount(unknownLabels.length - MAX_LISTED_LABELS)} more.
          </span>{/if}
        <button type="button" onclick={() => answerAll('add')}>Add all</button>
        <button type="button" onclick={() => answerAll('ignore')}>Leave all out</button>
      </div>
    {/if}
  </fieldset>
{/if}

{#if replacements}
  <fieldset>
    <legend>{describeReplacementQuestion(replacements)} Which should stand?</legend>
    <div class="row">
      <label class="row">
        <input type="radio" name="existing" value="keep" required bind:group={importing.existingDecisions} /> The decisions
        made in Assay
      </label>
      <label class="row">
        <input type="radio" name="existing" value="replace" bind:group={importing.existingDecisions} /> The imported labels
      </label>
    </div>
  </fieldset>
{/if}

{#if rejected}
  <fieldset class="stack labels">
    <legend>{formatPlural(rejected, 'record')} cannot be imported. Correct the file, or go on without.</legend>
    <ProblemList {importing} {problems} total={rejected} />
    <label class="row"><input type="checkbox" bind:checked={importing.skipRejected} /> Import the rest</label>
  </fieldset>
{/if}

<style>
  [type='radio'] {
    margin: 0 3px 0 4px;
  }

  .labels {
    gap: 6px;
  }

  .name {
    flex: 0 0 200px;
    font-weight: 500;
  }

  select {
    flex: 0 0 240px;
    min-width: 0;
  }
</style>
