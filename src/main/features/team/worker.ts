import { defineJobs } from '../../workers/job-definition.ts';

export const teamJobs = defineJobs({
  agreement: async () => (await import('./agreement.ts')).measureAgreement,
  confusedDocuments: async () => (await import('./agreement.ts')).listConfusionCellRows,
  progress: async () => (await import('./progress.ts')).readTeamProgress,
  writeWorkPackages: async () => (await import('./write-packages.ts')).writeWorkPackages,
  writeReturn: async () => (await import('./write-packages.ts')).writeReturn,
  openWorkPackage: async () => (await import('./open-package.ts')).openWorkPackage,
  readReturn: async () => (await import('./read-return.ts')).readReturn,
  freezeRelease: async () => (await import('./freeze-release.ts')).freezeRelease,
  exportRelease: async () => (await import('./export-release.ts')).exportRelease,
  compareReleases: async () => (await import('./compare-releases.ts')).compareReleases,
  auditTrail: async () => (await import('./audit-trail.ts')).exportAuditTrail,
});
