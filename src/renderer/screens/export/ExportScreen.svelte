<script lang="ts">
  import { api } from '../../api.ts';
  import Empty from '../../components/Empty.svelte';
  import Loaded from '../../components/Loaded.svelte';
  import Page from '../../components/Page.svelte';
  import { navigation } from '../../state/navigation.svelte.ts';
  import { Query } from '../../state/requests.svelte.ts';
  import { session } from '../../state/session.svelte.ts';
  import ExportForm from './ExportForm.svelte';

  const formats = new Query(() => api.exports.formats());
</script>

<Page title="Export" description="Every row says where its labels came from.">
  {#if session.project.counts.documents}
    <Loaded query={formats}>
      {#snippet children(formats)}<ExportForm {formats} />{/snippet}
    </Loaded>
  {:else}
    <Empty title="Nothing to export yet">
      <p>This project has no documents.</p>
      <button class="primary" onclick={() => navigation.go('import')}>Import documents</button>
    </Empty>
  {/if}
</Page>
