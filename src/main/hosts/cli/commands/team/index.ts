import type { AddCommand } from '../../terminal.ts';
import { addAdjudicationCommands } from './adjudication.ts';
import { addAgreementCommands } from './agreement.ts';
import { addGuidelinesCommand } from './guidelines.ts';
import { addPackageCommands } from './packages.ts';
import { addReleaseCommand } from './release.ts';
import { addAuditCommands } from './audit.ts';

export const teamCommands: AddCommand[] = [
  addGuidelinesCommand,
  addPackageCommands,
  addAgreementCommands,
  addAdjudicationCommands,
  addReleaseCommand,
  addAuditCommands,
];
