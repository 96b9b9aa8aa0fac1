// The import rules of docs/architecture.md. Type-only and dynamic imports count like any other.

/** The directories of src/main, top to bottom. */
const LAYERS = [
  'hosts',
  'api',
  'features',
  'sessions',
  'workers',
  'tasks',
  'storage',
  'formats',
  'clinical',
  'ml',
  'nlp',
];
/** The scripts that compose the layers. Every other file directly in src/main is a utility below all layers. */
const ENTRY_SCRIPTS = '^src/main/(index|cli|worker|inference|job-definitions)\\.ts$';

const matchLayers = (layers) => `^src/main/(${layers.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('relative-imports-resolve', {}, { couldNotResolve: true, path: '^\\.' }),
    ...LAYERS.slice(1).map((layer, index) =>
      forbid('imports-point-down', { path: matchLayers([layer]) }, { path: matchLayers(LAYERS.slice(0, index + 1)) }),
    ),
    forbid(
      'utilities-import-no-layer',
      { path: '^src/main/[^/]+$', pathNot: ENTRY_SCRIPTS },
      { path: matchLayers(LAYERS) },
    ),
    forbid('entry-scripts-are-not-imported', { pathNot: ENTRY_SCRIPTS }, { path: ENTRY_SCRIPTS }),
    forbid(
      'hosts-import-only-api',
      { path: matchLayers(['hosts']) },
      { path: '^src/main/', pathNot: matchLayers(['hosts', 'api']) },
    ),
    forbid(
      'features-use-each-other-through-service',
      { path: '^src/main/features/([^/]+)/' },
      { path: '^src/main/features/', pathNot: ['^src/main/features/$1/', '^src/main/features/[^/]+/service\\.ts$'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    // Packages are left out: they cannot break a rule, and parsing them would take most of the time.
    exclude: 'node_modules',
    skipAnalysisNotInRules: true,
  },
};
