<script lang="ts">
  import { untrack } from 'svelte';
  import { formatPlural } from '../../../shared/format.ts';
  import { type Grid, countGridPoints, parseValues, type Studies } from '../../../shared/tuning.ts';
  import { api } from '../../api.ts';
  import { type Action, Query } from '../../state/requests.svelte.ts';
  import { navigation } from '../../state/navigation.svelte.ts';

  interface Props {
    learner: Awaited<ReturnType<typeof api.models.learners>>[number];
    /** The learner's last search, which supplies the form's initial values. */
    study: Studies['tune'] | null;
    tuning: Action;
    busy: boolean;
  }

  const { learner, study, tuning, busy }: Props = $props();
  const [lastSearch, initialLearner] = untrack(() => [study?.learners[0].search, learner]);
  const formatGrid = (grid: Grid = {}): Record<string, string> =>
    Object.fromEntries(
      Object.entries(initialLearner.parameters).map(([name, defaultValue]) => [
        name,
        (grid[name] ?? [defaultValue]).join(', '),
      ]),
    );

  const installed = new Query(async () => (await api.encoders.list()).filter(({ trainable }) => trainable));
  let rawValues = $state(formatGrid(lastSearch?.grid ?? initialLearner.grid));
  let selectedEncoders = $state(lastSearch?.grid.encoder?.map(String));
  let maxTrials = $state(lastSearch && lastSearch.trials < countGridPoints(lastSearch.grid) ? lastSearch.trials : null);
  let afresh = $state(false);
  const names = $derived(installed.value?.map(({ name }) => name) ?? []);
  const encoders = $derived(names.filter((name) => selectedEncoders?.includes(name) ?? true));
  const grid = $derived<Grid>({
    ...Object.fromEntries(Object.entries(rawValues).map(([name, values]) => [name, parseValues(values)])),
    ...(learner.pretrained && { encoder: encoders }),
  });
  const gridSize = $derived(countGridPoints(grid));
  const unfinished = $derived(study?.learners.some(({ candidates, search }) => candidates.length < search!.trials));

  function toggleEncoder(name: string, isChecked: boolean): void {
    selectedEncoders = isChecked ? [...encoders, name] : encoders.filter((other) => other !== name);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const request = { learners: [learner.name], grid: $state.snapshot(grid), trials: maxTrials ?? undefined, afresh };
    afresh = false;
    void tuning.run(() => api.models.tune(request));
  }
</script>

<form class="stack" onsubmit={submit}>
  {#if learner.pretrained}
    <fieldset class="row wrap" aria-label="Encoders to try">
      {#each names as name (name)}
        <label class="row">
          <input
            type="checkbox"
            checked={encoders.includes(name)}
            onchange={(event) => toggleEncoder(name, event.currentTarget.checked)}
          />
          {name}
        </label>
      {:else}
        <button type="button" onclick={() => navigation.go('settings')}>Add an encoder in Settings</button>
      {/each}
    </fieldset>
  {/if}
  <fieldset class="values">
    <legend class="muted small">Values to try, with commas between them</legend>
    {#each Object.keys(rawValues) as name (name)}
      <label class="field"><span class="small">{name}</span><input required bind:value={rawValues[name]} /></label>
    {/each}
  </fieldset>
  <div class="row wrap">
    <button class="primary" disabled={busy || !gridSize}>{unfinished && !afresh ? 'Resume' : 'Tune'}</button>
    <label class="row">
      at most <input type="number" min="1" placeholder="all" bind:value={maxTrials} /> of {formatPlural(
        gridSize,
        'trial',
      )}
    </label>
    {#if study}<label class="row"><input type="checkbox" bind:checked={afresh} /> Forget earlier trials</label>{/if}
    <span class="grow"></span>
    <button type="button" class="quiet" onclick={() => (rawValues = formatGrid(learner.grid))}>
      Restore the usual grid
    </button>
  </div>
</form>

<style>
  .values {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(210px, 1fr));
    gap: 10px;
  }

  legend {
    padding: 0 0 4px;
  }
</style>
