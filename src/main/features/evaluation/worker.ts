import { defineJobs } from '../../workers/job-definition.ts';

export const evaluationJobs = defineJobs({
  evaluate: async () => (await import('./evaluate.ts')).evaluateModel,
  learningCurve: async () => (await import('./stopping.ts')).computeLearningCurve,
  recallTest: async () => (await import('./stopping.ts')).getScreeningStatus,
  report: async () => (await import('./report.ts')).writeReport,
  previewRouting: async () => (await import('./routing.ts')).previewRouting,
  simulate: async () => (await import('./simulate.ts')).runSimulation,
  contest: async () => (await import('./model-comparison.ts')).compareOnValidation,
});
