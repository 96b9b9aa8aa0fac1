import { adjudicationRouter } from './routers/adjudication.ts';
import { annotatorsRouter } from './routers/annotators.ts';
import { auditRouter } from './routers/audit.ts';
import { guidelinesRouter } from './routers/guidelines.ts';
import { packagesRouter } from './routers/packages.ts';
import { releasesRouter } from './routers/releases.ts';

export const teamRouter = {
  ...annotatorsRouter,
  ...auditRouter,
  adjudication: adjudicationRouter,
  guidelines: guidelinesRouter,
  packages: packagesRouter,
  releases: releasesRouter,
};
