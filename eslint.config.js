import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noTypeBranching } from './scripts/no-type-branching.js';

const restrict = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const electron = { regex: '^electron$', message: 'Only desktop/ and index.ts import Electron.' };
const onnx = {
  regex: '^onnxruntime-node$',
  allowTypeImports: true,
  message: 'ONNX Runtime is loaded only by tensor/, in a child process.',
};

const rawFileOperations = ['node:fs', 'node:fs/promises', 'fs', 'fs/promises'].map((name) => ({
  name,
  importNames: ['default', 'promises', ...['rename', 'rm', 'rmdir', 'unlink'].flatMap((each) => [each, `${each}Sync`])],
  message: 'Rename and remove through file-operations.ts, which retries while a file is locked.',
}));

const sqlKeywords = String.raw`/\b(SELECT|INSERT|UPDATE|DELETE FROM|WHERE|JOIN|ORDER BY|NOT NULL|IS NULL|PRAGMA|VACUUM)\b/`;
const sqlStatement = String.raw`/^\s*(select|insert|replace|update|delete|with|create|drop|alter|pragma|attach|begin)\b/i`;
const queryCall = 'CallExpression[callee.property.name=/^(get|all|value|values|iterate|run)$/]';
const databaseAccess = [
  `Literal[value=${sqlKeywords}]`,
  `TemplateElement[value.raw=${sqlKeywords}]`,
  `${queryCall}[arguments.0.value=${sqlStatement}]`,
  `${queryCall}[arguments.0.quasis.0.value.raw=${sqlStatement}]`,
  `${queryCall}:matches([callee.object.name='project'], [callee.object.property.name='project'])`,
  `${queryCall}[callee.object.name='cache'][callee.property.name!=/^(get|values)$/]`,
  `MemberExpression:matches([property.name='database'], [property.value='database'])`,
  `ObjectPattern > Property[key.name='database']`,
  'NewExpression[callee.name=/^(Writing)?Connection$/]',
  'Literal[value=/^(better-sqlite3|node:sqlite)/]',
].map((selector) => ({ selector, message: 'Only storage/ contains SQL and opens databases. Add a function there.' }));

const threads = {
  regex: '^node:worker_threads$',
  importNames: ['Worker'],
  message: 'Start threads through workers/supervisor.ts.',
};

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', 'bench/.work'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // The layers are checked in .dependency-cruiser.js.
  { files: ['src/main/*/**'], rules: restrict(electron, onnx, threads) },
  { files: ['src/main/hosts/desktop/**'], rules: restrict(onnx, threads) },
  { files: ['src/main/ml/tensor/**'], rules: restrict(electron, threads) },
  { files: ['src/main/workers/supervisor.ts'], rules: restrict(electron, onnx) },
  {
    files: ['src/main/**'],
    ignores: ['src/main/storage/**'],
    rules: { 'no-restricted-syntax': ['error', ...databaseAccess] },
  },
  {
    files: ['src/main/**'],
    ignores: ['src/main/file-operations.ts'],
    rules: { 'no-restricted-imports': ['error', { paths: rawFileOperations }] },
  },
  {
    files: ['src/renderer/**'],
    rules: restrict(
      { regex: '/main/(?!api/)', message: 'The renderer takes only types, and only from api/.' },
      { regex: '/main/api/', allowTypeImports: true, message: 'The renderer takes only types from api/.' },
      { regex: '^(node:|electron$)', message: 'The renderer is sandboxed.' },
    ),
  },
  {
    files: ['src/**'],
    // format-1.ts maps the names that old files hold.
    ignores: ['src/main/tasks/**', 'src/renderer/questions/**', 'src/shared/format-1.ts'],
    plugins: { assay: { rules: { 'no-type-branching': noTypeBranching } } },
    rules: { 'assay/no-type-branching': 'error' },
  },
  {
    files: ['src/shared/**'],
    rules: restrict({ regex: '/(main|renderer)/|^(node:|electron$)', message: 'shared/ runs on both sides.' }),
  },
);
