import { documents } from './1/documents.ts';
import { decisions } from './1/decisions.ts';
import { imports } from './1/imports.ts';
import { models } from './1/models.ts';
import { routing } from './1/routing.ts';
import { team } from './1/team.ts';
import { format2 } from './2/index.ts';

/** A file's format version is the number of these scripts applied to it. A released script is never edited. */
export const migrations: string[] = [[documents, decisions, imports, models, routing, team].join(''), format2];
