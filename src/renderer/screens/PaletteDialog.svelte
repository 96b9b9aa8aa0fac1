<script lang="ts">
  import { tick } from 'svelte';
  import { commandTitles } from '../../shared/commands.ts';
  import { api } from '../api.ts';
  import Dialog from '../components/Dialog.svelte';
  import { suppressEnter, shortcutGroups, formatKey, type Shortcut } from '../state/keys.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { openProjectState } from '../state/opening.svelte.ts';
  import { Query } from '../state/requests.svelte.ts';
  import { session } from '../state/session.svelte.ts';

  const { onclose }: { onclose: () => void } = $props();
  const id = $props.id();
  let searchText = $state('');

  // Navigation commands come first, so that Enter with an empty search records no decision.
  const commands = shortcutGroups
    .toSorted((a, b) => Number(b.title === 'Screens') - Number(a.title === 'Screens'))
    .flatMap(({ shortcuts }) => shortcuts)
    .filter(({ keyLabel, repeats, title }) => !keyLabel && !repeats && title !== commandTitles.palette);
  const recent = new Query(async () =>
    (await api.projects.recent())
      .filter(({ path }) => path !== session.path)
      .map(({ name, path }): Shortcut => ({ keys: [], title: `Open ${name}`, run: () => openProjectState.open(path) })),
  );

  const options = $derived.by((): Shortcut[] => {
    const search = searchText.trim();
    const words = search.toLowerCase().split(/\s+/);
    const matches = [...commands, ...(recent.value ?? [])].filter(({ title }) =>
      words.every((word) => title.toLowerCase().includes(word)),
    );
    // An exact title comes first, so that "Open tb" does not open the project "non-tb".
    const isExact = ({ title }: Shortcut): boolean => title.toLowerCase() === words.join(' ');
    matches.sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
    if (!search || !session.path) return matches;
    return [...matches, { keys: [], title: `Search for “${search}”`, run: () => navigation.showDocuments({ search }) }];
  });
  let cursor = $state(0);
  $effect(() => document.getElementById(`${id}-${cursor}`)?.scrollIntoView({ block: 'nearest' }));

  async function runOption({ keys, run }: Shortcut): Promise<void> {
    suppressEnter();
    onclose();
    // Waits for the dialog to restore the focus, because the command may move it.
    await tick();
    run(keys[0]);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !options.length) return;
    if (step) cursor = (cursor + step + options.length) % options.length;
    else if (event.key === 'Enter' && !event.repeat) void runOption(options[cursor]);
    else return;
    event.preventDefault();
  }
</script>

<Dialog title="Commands" width={560} {onclose}>
  <input
    role="combobox"
    aria-label="Find a command"
    aria-expanded={options.length > 0}
    aria-controls={id}
    aria-activedescendant={options.length ? `${id}-${cursor}` : undefined}
    placeholder={session.path ? 'A command, or words to search for' : 'A command'}
    autocomplete="off"
    maxlength="300"
    bind:value={searchText}
    oninput={() => (cursor = 0)}
    {onkeydown}
  />
  <div {id} class="options" role={options.length ? 'listbox' : 'status'} aria-label="Commands found">
    {#each options as option, index (option)}
      <button
        id="{id}-{index}"
        class="quiet"
        role="option"
        aria-selected={index === cursor}
        tabindex="-1"
        onmousedown={(event) => event.preventDefault()}
        onpointermove={({ movementX, movementY }) => (movementX || movementY) && (cursor = index)}
        onclick={() => runOption(option)}
      >
        <span class="grow clipped">{option.title}</span>
        {#if option.keys.length}<kbd class="muted">{formatKey(option.keys[0])}</kbd>{/if}
      </button>
    {:else}
      <p class="muted">No command has those words.</p>
    {/each}
  </div>
</Dialog>

<style>
  .options {
    height: min(330px, 90vh - 130px);
    overflow-y: auto;
  }

  button {
    width: 100%;
    font-weight: 400;
    text-align: left;
  }

  [aria-selected='true'],
  [aria-selected='true']:hover:enabled {
    background: var(--accent-soft);
  }
</style>
