import { defineJobs } from '../../workers/job-definition.ts';

export const terminologyJobs = defineJobs({
  installTerminology: async () => (await import('./install.ts')).installTerminology,
  auditCodes: async () => (await import('./audit.ts')).auditCodes,
});
