<script lang="ts">
  import { formatPlural } from '../../../shared/format.ts';
  import { api } from '../../api.ts';
  import PathField from '../../components/PathField.svelte';
  import { session } from '../../state/session.svelte.ts';
  import JobDialog from '../../components/JobDialog.svelte';

  const { onclose }: { onclose: () => void } = $props();
  let file = $state('');
  let output = $state('');
  let textColumn = $state('');
  let idColumn = $state('');
  void api.files.propose({ name: 'Suggestions', extension: 'csv' }).then((path) => (output ||= path));

  async function apply(replace: boolean): Promise<string> {
    const columns = { text: textColumn.trim() ? [textColumn.trim()] : undefined, id: idColumn.trim() || undefined };
    const { model, documents, skipped, problems } = await api.models.applyToFile({ file, output, columns, replace });
    const saved = `Saved the suggestions of ${model} for ${formatPlural(documents, 'document')} in ${output}.`;
    return [saved, ...(skipped ? [`Passed over ${formatPlural(skipped, 'record')}:`, ...problems] : [])].join('\n');
  }
</script>

<JobDialog
  title="Apply {session.project.activeModel ?? `the ${session.traits.builtInModelName}`} to a file"
  verb="Apply"
  kind="apply"
  run={apply}
  {output}
  {onclose}
>
  <p class="muted">
    The documents are not imported. A .csv gets labels and probabilities; a .jsonl gets the evidence too. A document
    without an id is identified by its location and its text.
  </p>
  <PathField label="Documents" mode="file" bind:value={file} />
  <label class="field">
    <span>Text column</span><input placeholder="Found from the file" bind:value={textColumn} />
  </label>
  <label class="field"><span>Id column</span><input placeholder="Found from the file" bind:value={idColumn} /></label>
  <PathField label="Save suggestions as" mode="save" extensions={['csv', 'jsonl']} bind:value={output} />
</JobDialog>
