<script lang="ts">
  import { renderComparisonChart } from '../../../shared/charts/comparison.ts';
  import { formatFigure } from '../../../shared/evaluation.ts';
  import { describeStudy, formatParameters, type TrainingRequest } from '../../../shared/models.ts';
  import {
    describeEpochs,
    describeSearch,
    EFFECTS_METHOD,
    getIntervalExtent,
    toTrainingRequest,
    findVaryingParameters,
    type Studies,
  } from '../../../shared/tuning.ts';
  import Chart from '../../components/Chart.svelte';
  import type { ModelJobState } from './job-state.svelte.ts';

  const { jobState, study }: { jobState: ModelJobState; study: Studies['tune'] } = $props();
  const { search, effects } = $derived(study.learners[0]);
  let showsAll = $state(false);

  function train(event: MouseEvent & { currentTarget: HTMLElement }, request: Partial<TrainingRequest>): void {
    // The progress and the new model appear at the top.
    event.currentTarget.closest('.page')?.scrollTo({ top: 0 });
    void jobState.train(request);
  }
</script>

{#if study.learners.length === 1 && effects.length}
  <div class="effects">
    {#each effects as { setting, values } (setting)}
      {const rows = $derived(
        values.map(({ value, estimate }) => ({ name: String(value).split('/').at(-1)!, estimate })),
      )}
      <Chart markup={renderComparisonChart(`Effect of ${setting}`, rows, getIntervalExtent(effects))} />
    {/each}
  </div>
  <p class="muted small">{EFFECTS_METHOD}</p>
{/if}
<table>
  <thead>
    <tr>
      <th>Learner</th>
      <th>{showsAll ? 'Parameters' : 'Best parameters'}</th>
      <th class="number">Macro F1</th>
      <th class="number">{search ? 'Epochs' : 'Range over folds'}</th>
      <th><span class="unseen">Train</span></th>
    </tr>
  </thead>
  <tbody>
    {#each study.learners as tuning (tuning.learner)}
      {#each tuning.candidates.slice(0, showsAll ? undefined : search ? 5 : 1) as candidate, rank (rank)}
        {const { parameters, macroF1, folds } = $derived(candidate)}
        {const parameterText = $derived(formatParameters(findVaryingParameters(tuning, parameters)))}
        <tr>
          <td>{rank ? '' : tuning.title}</td>
          <td>{parameterText}</td>
          <td class="number">{formatFigure(macroF1)}</td>
          <td class="number muted">
            {search
              ? describeEpochs(candidate)
              : `${formatFigure(Math.min(...folds))} to ${formatFigure(Math.max(...folds))}`}
          </td>
          <td class="number">
            <button
              class="quiet"
              aria-label="Train {tuning.title} with {parameterText}"
              disabled={jobState.training.busy}
              onclick={(event) => train(event, toTrainingRequest(tuning.learner, parameters))}
            >
              Train
            </button>
          </td>
        </tr>
      {/each}
    {/each}
  </tbody>
</table>
<div class="row">
  <p class="muted small grow">
    {describeSearch(study)}
    {describeStudy(study)} The best of many scores runs high, so judge a model in Evaluate.
  </p>
  <label class="row small"><input type="checkbox" bind:checked={showsAll} /> Show every candidate</label>
</div>

<style>
  .effects {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(380px, 1fr));
    gap: 16px 40px;
  }

  td button {
    min-height: 22px;
    padding-block: 0;
    color: var(--accent);
  }

  label {
    flex: none;
  }
</style>
