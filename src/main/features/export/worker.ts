import { defineJobs } from '../../workers/job-definition.ts';

export const exportJobs = defineJobs({
  export: async () => (await import('./export.ts')).exportProject,
});
