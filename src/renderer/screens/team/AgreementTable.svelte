<script lang="ts">
  import { type Estimate, formatFigure, formatInterval } from '../../../shared/evaluation.ts';
  import { formatCount } from '../../../shared/format.ts';
  import { type Coefficient, coefficientNames, coefficientTitles } from '../../../shared/team.ts';

  type Row = Record<Coefficient, Estimate | null> & { name: string; documents: number };

  const { heading, rows }: { heading: string; rows: Row[] } = $props();
  const columns = $derived(coefficientNames.filter((name) => name !== 'cohenKappa' || rows.some((row) => row[name])));
</script>

<table>
  <thead>
    <tr>
      <th>{heading}</th>
      <th class="number">Documents</th>
      {#each columns as name (name)}<th class="number">{coefficientTitles[name]}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as row, index (index)}
      <tr>
        <td>{row.name}</td>
        <td class="number">{formatCount(row.documents)}</td>
        {#each columns as name (name)}
          {const estimate = $derived(row[name])}
          <td class="number">
            {#if estimate}
              {formatFigure(estimate.value)}
              <div class="muted small">{formatInterval(estimate)}</div>
            {:else}
              <span class="muted" title="These answers do not define it">–</span>
            {/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  td {
    vertical-align: top;
  }
</style>
