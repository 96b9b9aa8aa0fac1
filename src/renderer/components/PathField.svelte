<script lang="ts">
  import { api } from '../api.ts';
  import { recordSaveDialogPath } from '../state/replacement.svelte.ts';
  import { Query } from '../state/requests.svelte.ts';
  import { session } from '../state/session.svelte.ts';

  interface Props {
    label: string;
    value: string;
    mode: 'file' | 'folder' | 'save';
    extensions?: string[];
    required?: boolean;
  }

  let { label, value = $bindable(), mode, extensions, required = true }: Props = $props();
  const id = $props.id();
  const completions = new Query(async () => (session.systemDialogs ? [] : api.files.complete({ typed: value })));

  async function browse(): Promise<void> {
    const [selectedPath] = await api.files.choose({ mode, title: label, extensions, start: value });
    if (!selectedPath) return;
    if (mode === 'save') await recordSaveDialogPath(selectedPath);
    value = selectedPath;
  }
</script>

<div class="field">
  <span><label for={id}>{label}</label></span>
  <div class="row">
    <input
      {id}
      class="grow"
      list={session.systemDialogs ? undefined : `${id}-paths`}
      autocomplete="off"
      {required}
      bind:value
    />
    {#if session.systemDialogs}<button type="button" onclick={browse}>Browse…</button>{/if}
  </div>
  <datalist id="{id}-paths">
    {#each completions.value ?? [] as path (path)}<option value={path}></option>{/each}
  </datalist>
</div>
