<!-- The renderer half of the toy question type. One component serves as its editor, summary and adjudication view. -->
<script module>
  import { choicesPanel } from '../../../src/renderer/questions/choices/panel.ts';
  import { registerQuestionPanel } from '../../../src/renderer/questions/registry.ts';
  import { getLabelling } from '../../../src/renderer/screens/label/labelling.svelte.ts';
  import GradePanel from './GradePanel.svelte';

  const GRADES = [...Array(11).keys()];

  export function registerGrade() {
    registerQuestionPanel('grade', {
      ...choicesPanel,
      Editor: GradePanel,
      Summary: GradePanel,
      AnswerCard: GradePanel,
      Adjudication: GradePanel,
      agreementNote: 'Grades are compared by their squared difference.',
      labelSettings: [],
    });
  }
</script>

<script>
  const { answer, adjudicating } = $props();
  const labelling = getLabelling();
  const saveGrade = (value) => (adjudicating ?? labelling).decide({ labels: [], evidence: [], value });
</script>

{#if answer}
  <span class="tag">Grade {answer.value}</span>
{:else}
  <div class="row wrap" role="group" aria-label="Grade">
    {#each GRADES as grade (grade)}<button onclick={() => saveGrade(grade)}>{grade}</button>{/each}
  </div>
{/if}
