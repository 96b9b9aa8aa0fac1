import { defineJobs } from '../../workers/job-definition.ts';

export const predictionJobs = defineJobs({
  predict: async () => (await import('./predict.ts')).predictFile,
});
