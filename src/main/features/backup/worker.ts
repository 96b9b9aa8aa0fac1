import { defineJobs } from '../../workers/job-definition.ts';

export const backupJobs = defineJobs({
  backUp: async () => (await import('../../storage/files/backups.ts')).createBackup,
});
