<script lang="ts">
  import Section from '../../components/Section.svelte';
  import type { ModelJobState } from '../../screens/models/job-state.svelte.ts';
  import TrainForm from '../../screens/models/TrainForm.svelte';

  const { jobState }: { jobState: ModelJobState } = $props();
</script>

<Section title="Coding learner">
  <p class="muted">
    It learns this project's phrases and codes from each decision. While an EECAN model is active, it weighs that
    model's scores too.
  </p>
</Section>
<TrainForm {jobState} initialLearner="eecan" />
