import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const TYPE_NAMES_PATH = 'src/shared/question-type-names.ts';
const MISSING_PROPERTY = 2741;

/** Type-checks `registryPath` with `extraNames` added to the question types. Its other imports stay unresolved. */
function listMissingEntries(registryPath, extraNames) {
  const options = { noResolve: true, module: ts.ModuleKind.Preserve, lib: ['lib.es5.d.ts'], types: [] };
  const host = ts.createCompilerHost(options);
  const prefix = 'questionTypeNames = [';
  const source = ts.sys
    .readFile(TYPE_NAMES_PATH)
    .replace(prefix, prefix + extraNames.map((name) => `'${name}',`).join(''));
  host.readFile = (path) => (resolve(path) === resolve(TYPE_NAMES_PATH) ? source : ts.sys.readFile(path));
  const program = ts.createProgram([resolve(TYPE_NAMES_PATH), resolve(registryPath)], options, host);
  return program
    .getSemanticDiagnostics(program.getSourceFile(resolve(registryPath)))
    .filter(({ code }) => code === MISSING_PROPERTY)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

test.each(['src/main/tasks/question-types/index.ts', 'src/renderer/questions/index.ts'])(
  'a question type without an entry in %s fails the type check',
  (registryPath) => {
    expect(listMissingEntries(registryPath, [])).toEqual([]);
    expect(listMissingEntries(registryPath, ['grade'])).toEqual([expect.stringContaining("'grade' is missing")]);
  },
);
