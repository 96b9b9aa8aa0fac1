<script lang="ts">
  import { NOT_DEIDENTIFIED } from '../../../shared/assessment.ts';
  import { api } from '../../api.ts';
  import PathField from '../../components/PathField.svelte';
  import { session } from '../../state/session.svelte.ts';
  import JobDialog from '../../components/JobDialog.svelte';
  import type { EvaluationChoices } from './choices.svelte.ts';

  const { choices, onclose }: { choices: EvaluationChoices; onclose: () => void } = $props();
  let path = $state(session.project.path.replace(/(\.assay)?$/, '-report.html'));
  let withText = $state(false);

  async function save(replace: boolean): Promise<string> {
    const request = { ...choices.source, ...choices.target, path, withText, replace };
    await api.evaluation.report(request);
    return `Saved ${request.path}`;
  }
</script>

<JobDialog title="Save report" verb="Save" kind="report" run={save} output={path} {onclose}>
  <p class="muted">
    One HTML page with every figure and chart, on {choices.file?.file ?? 'the blind sample'}. It opens in any browser,
    offline.
  </p>
  <PathField label="Save as" mode="save" extensions={['html']} bind:value={path} />
  <label class="row"><input type="checkbox" bind:checked={withText} /> Include the confusion matrix's documents</label>
  {#if withText}<p class="notice warning">{NOT_DEIDENTIFIED}</p>{/if}
</JobDialog>
