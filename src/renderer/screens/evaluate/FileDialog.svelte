<script lang="ts">
  import { untrack } from 'svelte';
  import Dialog from '../../components/Dialog.svelte';
  import PathField from '../../components/PathField.svelte';
  import { createSubmitHandler } from '../../state/forms.ts';
  import type { EvaluationChoices } from './choices.svelte.ts';

  const { choices, onclose }: { choices: EvaluationChoices; onclose: () => void } = $props();
  const previousFile = untrack(() => choices.file);
  let file = $state(previousFile?.file ?? '');
  let textColumn = $state(previousFile?.columns?.text?.[0] ?? '');
  let labelColumn = $state(previousFile?.columns?.label ?? '');

  function selectFile(): void {
    choices.useFile({
      file,
      columns: { text: textColumn.trim() ? [textColumn.trim()] : undefined, label: labelColumn.trim() || undefined },
    });
    onclose();
  }
</script>

<Dialog title="Evaluate on a labelled file" {onclose}>
  <form class="stack" onsubmit={createSubmitHandler(selectFile)}>
    <p class="muted">Nothing is imported. Records that the model has learned from are left out.</p>
    <PathField label="Labelled file" mode="file" bind:value={file} />
    <div class="row">
      <label class="field grow">
        <span>Text column</span><input placeholder="Found from the file" bind:value={textColumn} />
      </label>
      <label class="field grow">
        <span>Label column</span><input placeholder="Found from the file" bind:value={labelColumn} />
      </label>
    </div>
    <div class="row end"><button class="primary">Evaluate</button></div>
  </form>
</Dialog>
