<script lang="ts">
  import { commandTitles, type ViewCommand, viewTitles } from '../../shared/commands.ts';
  import { runCommand, useKeys } from '../state/keys.svelte.ts';
  import { openProjectState } from '../state/opening.svelte.ts';
  import HelpDialog from './HelpDialog.svelte';
  import PaletteDialog from './PaletteDialog.svelte';

  const { desktop } = window;
  let openDialog = $state<'keys' | 'palette'>();
  const onclose = (): void => (openDialog = undefined);
  const views = desktop ? (Object.keys(viewTitles) as ViewCommand[]) : [];

  useKeys('Anywhere', [
    { keys: ['Ctrl+k'], title: commandTitles.palette, run: () => (openDialog = 'palette'), whileTyping: true },
    { keys: ['?', 'F1'], title: commandTitles.keys, run: () => (openDialog = 'keys') },
    { keys: [], title: commandTitles.newProject, run: () => openProjectState.create() },
    { keys: [], title: commandTitles.openProject, run: () => openProjectState.choose() },
    { keys: [], title: commandTitles.openPackage, run: () => openProjectState.openPackage() },
    ...views.map((name) => ({ keys: [], title: viewTitles[name], run: () => desktop?.changeView(name) })),
  ]);

  desktop?.onRequest((request) =>
    'open' in request ? openProjectState.open(request.open) : runCommand(request.command),
  );
</script>

{#if openDialog === 'keys'}<HelpDialog {onclose} />{:else if openDialog === 'palette'}<PaletteDialog {onclose} />{/if}
