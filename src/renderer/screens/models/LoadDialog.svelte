<script lang="ts">
  import { describeLoadedModel, MODEL_EXTENSION } from '../../../shared/models.ts';
  import { api } from '../../api.ts';
  import PathField from '../../components/PathField.svelte';
  import JobDialog from '../../components/JobDialog.svelte';
  import type { ModelJobState } from './job-state.svelte.ts';

  const { jobState, onclose }: { jobState: ModelJobState; onclose: () => void } = $props();
  let path = $state('');

  async function load(): Promise<string> {
    const model = await api.models.load({ path });
    jobState.selectedModelName = jobState.notice = jobState.training.error = undefined;
    return describeLoadedModel(model);
  }
</script>

<JobDialog title="Load a frozen model" verb="Load" kind="readFrozen" run={load} {onclose}>
  <p class="muted">
    It becomes the active model. Its labels are matched by name, and any that this project lacks are added.
  </p>
  <PathField label="Model file" mode="file" extensions={[MODEL_EXTENSION]} bind:value={path} />
</JobDialog>
