<script lang="ts">
  import { renderLossChart, renderTermChart } from '../../../shared/charts/training.ts';
  import { formatEstimate, NONE, NONE_NAME } from '../../../shared/evaluation.ts';
  import { formatCount, formatTime } from '../../../shared/format.ts';
  import {
    type ModelCard,
    selectChartLabels,
    describeCard,
    formatTerm,
    getLossCurves,
  } from '../../../shared/models.ts';
  import { getLabelName } from '../../../shared/task.ts';
  import Chart from '../../components/Chart.svelte';
  import LabelTags from '../../components/LabelTags.svelte';
  import { session } from '../../state/session.svelte.ts';

  const { model }: { model: ModelCard } = $props();
  const { frozen, network } = $derived(model);
  const names = $derived(model.labels.map(({ id }) => (id === NONE ? NONE_NAME : getLabelName(session.task, id))));
  const chartedIndices = $derived(selectChartLabels(model.labels));
  const selectCharted = <Item,>(items: Item[]): Item[] => chartedIndices.map((label) => items[label]);
  const terms = $derived(network?.terms.map(({ term, means }) => ({ term, means: selectCharted(means) })) ?? []);
  const hasTopTerms = $derived(model.labels.some(({ topTerms }) => topTerms.length));
</script>

{#snippet facts(lines: [string, string][])}
  <dl>
    {#each lines as [title, fact], index (index)}
      <dt class="muted">{title}</dt>
      <dd>{fact}</dd>
    {/each}
  </dl>
{/snippet}

{@render facts(describeCard(model))}

{#if frozen}
  <h3>Frozen on {formatTime(frozen.at)}</h3>
  <p class="muted">{frozen.evaluated}</p>
  {@render facts([
    ...frozen.headlines.map(([title, estimate]): [string, string] => [title, formatEstimate(estimate)]),
    ...frozen.routing.map((rule): [string, string] => ['Routing', rule]),
  ])}
{/if}

{#if network}
  <div class="charts">
    <Chart markup={renderLossChart(getLossCurves(network.curve))} />
    {#if terms.length}<Chart markup={renderTermChart(terms, selectCharted(names))} />{/if}
  </div>
{/if}

<table>
  <thead>
    <tr>
      <th>Label</th><th class="number">Documents</th>{#if hasTopTerms}<th>Top terms, strongest first</th>{/if}
    </tr>
  </thead>
  <tbody>
    {#each model.labels as { id, documents, topTerms } (id)}
      <tr>
        <td><LabelTags labels={id === NONE ? [] : [id]} /></td>
        <td class="number">{formatCount(documents)}</td>
        {#if hasTopTerms}<td class="terms">{topTerms.map(({ term }) => formatTerm(term)).join(', ') || 'None'}</td>{/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  dl {
    display: grid;
    grid-template-columns: 140px 1fr;
    gap: 3px 16px;
  }

  .charts {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 28px;
  }

  .terms {
    overflow-wrap: anywhere;
  }
</style>
