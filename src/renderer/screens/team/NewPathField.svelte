<script lang="ts">
  import { onMount } from 'svelte';
  import { api } from '../../api.ts';
  import PathField from '../../components/PathField.svelte';

  interface Props {
    label: string;
    value: string;
    /** The base name of the default value, an unused path in the project's directory. */
    name: string;
    extension?: string;
    mode?: 'save' | 'folder';
  }

  let { label, value = $bindable(), name, extension = '', mode = 'save' }: Props = $props();

  onMount(async () => {
    const defaultPath = await api.files.propose({ name, extension });
    value ||= defaultPath;
  });
</script>

<PathField {label} {mode} extensions={extension ? [extension] : undefined} bind:value />
