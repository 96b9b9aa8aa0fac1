<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Package from '@lucide/svelte/icons/package';
  import { commandTitles } from '../../../shared/commands.ts';
  import { api } from '../../api.ts';
  import Loaded from '../../components/Loaded.svelte';
  import icon from '../../icon.svg';
  import { openProjectState } from '../../state/opening.svelte.ts';
  import { Query } from '../../state/requests.svelte.ts';
  import { session } from '../../state/session.svelte.ts';

  const templates = new Query(() => api.projects.templates());
  const recent = new Query(() => (void session.notice, api.projects.recent()));
</script>

<svelte:head><title>Assay</title></svelte:head>

<main>
  <div class="welcome">
    <header class="row">
      <img src={icon} alt="" width="44" height="44" />
      <div>
        <h1>Assay</h1>
        <p class="muted">Label clinical text while a model learns beside you. Nothing leaves this computer.</p>
      </div>
    </header>

    <section class="stack">
      <h2 class="caption">New project</h2>
      <Loaded query={templates}>
        {#snippet children(templateList)}
          <div class="templates">
            {#each templateList as template (template.name)}
              <button class="card" onclick={() => openProjectState.create(template.name)}>
                <strong>{template.title}</strong>
                <span class="muted">{template.description}</span>
              </button>
            {/each}
          </div>
        {/snippet}
      </Loaded>
    </section>

    <section class="stack">
      <h2 class="caption">Recent projects</h2>
      <Loaded query={recent}>
        {#snippet children(projects)}
          <ul class="plain-list">
            {#each projects as { name, path, unreturned } (path)}
              <li>
                <button class="quiet" title={path} onclick={() => openProjectState.open(path)}>
                  <span class="clipped">{name}</span>
                  <span class="clipped muted small">{path}</span>
                  {#if unreturned}<span class="small unreturned">
                      Open it to bring back your work on this computer
                    </span>{/if}
                </button>
              </li>
            {:else}
              <li class="muted">None yet. The sample project shows the whole loop on fictional notes.</li>
            {/each}
          </ul>
        {/snippet}
      </Loaded>
      <button
        class={{ primary: recent.value?.length === 0 }}
        disabled={openProjectState.action.busy}
        onclick={() => openProjectState.trySample()}
      >
        <FlaskConical size={16} /> Try the sample project
      </button>
      <button onclick={() => openProjectState.choose()}><FolderOpen size={16} /> {commandTitles.openProject}</button>
      <button onclick={() => openProjectState.openPackage()}><Package size={16} /> {commandTitles.openPackage}</button>
    </section>
  </div>
</main>

<style>
  main {
    display: flex;
    height: 100%;
    overflow-y: auto;
  }

  .welcome {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 280px;
    gap: 36px 44px;
    width: 960px;
    margin: auto;
    padding: 32px 32px 64px;
  }

  header {
    grid-column: 1 / -1;
    gap: 14px;
  }

  h1 {
    font-size: 24px;
    line-height: 1.2;
  }

  .templates {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }

  .card,
  li button {
    flex-direction: column;
    align-items: stretch;
    justify-content: start;
    font-weight: 400;
    text-align: left;
    white-space: normal;
  }

  .card {
    gap: 3px;
  }

  li button {
    gap: 0;
    width: calc(100% + 16px);
    margin-left: -8px;
  }

  li span:first-child {
    font-weight: 550;
  }

  .unreturned {
    color: var(--warning);
  }
</style>
