<script lang="ts">
  import { FROZEN_HOLDS_WORDS, MODEL_EXTENSION } from '../../../shared/models.ts';
  import { api } from '../../api.ts';
  import PathField from '../../components/PathField.svelte';
  import JobDialog from '../../components/JobDialog.svelte';

  const { name, onclose }: { name: string; onclose: () => void } = $props();
  let output = $state('');
  $effect(() => void api.files.propose({ name, extension: MODEL_EXTENSION }).then((path) => (output ||= path)));

  async function freeze(replace: boolean): Promise<string> {
    const { frozen } = await api.models.freeze({ output, replace });
    return `Saved ${output}.\n${frozen!.evaluated}`;
  }
</script>

<JobDialog title="Freeze {name}" verb="Freeze" kind="freeze" run={freeze} {output} {onclose}>
  <p class="muted">
    One file with the model, its text preparation, rules and thresholds, and its evaluation on the blind sample. Any
    project can load it, and it gives the same answers there.
  </p>
  <PathField label="Save as" mode="save" extensions={[MODEL_EXTENSION]} bind:value={output} />
  <p class="notice warning">{FROZEN_HOLDS_WORDS}</p>
</JobDialog>
