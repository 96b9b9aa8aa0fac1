<script lang="ts">
  import { renderLossChart } from '../../../shared/charts/training.ts';
  import { describeRetraining } from '../../../shared/models.ts';
  import { api } from '../../api.ts';
  import Chart from '../../components/Chart.svelte';
  import { Query } from '../../state/requests.svelte.ts';
  import { session } from '../../state/session.svelte.ts';
  import type { ModelJobState } from './job-state.svelte.ts';

  const { jobState }: { jobState: ModelJobState } = $props();
  const job = $derived(session.jobs.find(({ kind }) => kind === 'train'));
  const running = $derived(job !== undefined);
  const stored = new Query(() => {
    void [session.revision, running];
    return Promise.all([api.models.interrupted(), api.models.retraining()]);
  });
  const [interrupted, retraining] = $derived(stored.value ?? [null, null]);
</script>

{#if job?.notice}<p class="muted">{job.notice}</p>{/if}
{#if job?.losses}<Chart markup={renderLossChart(job.losses)} />{/if}

{#if interrupted && !running}
  <div class="notice warning row">
    <span class="grow">Training {interrupted.model} was interrupted.</span>
    <button onclick={() => jobState.train({ ...interrupted, afresh: false })}>Resume</button>
    <button class="quiet" onclick={() => api.models.dismissInterrupted()}>Dismiss</button>
  </div>
{/if}

{#if retraining}
  <div class="notice row" role="status">
    <span class="grow">{describeRetraining(retraining)} <span class="muted">{retraining.report}</span></span>
    <button onclick={() => api.models.setRetraining(null)}>Stop</button>
  </div>
{/if}
