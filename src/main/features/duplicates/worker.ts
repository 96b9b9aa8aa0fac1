import { defineJobs } from '../../workers/job-definition.ts';

export const duplicateJobs = defineJobs({
  findDuplicates: async () => (await import('./find-duplicates.ts')).findDuplicates,
  listDuplicates: async () => (await import('./find-duplicates.ts')).listDuplicates,
});
