// The product's build, with the toy question type registered by each entry script.
import { resolve } from 'node:path';
import { mergeConfig, normalizePath } from 'vite';
import config from '../../../electron.vite.config.ts';

function prependRegistration(entryPaths, modulePath) {
  const entryIds = entryPaths.map((path) => normalizePath(resolve(path)));
  const specifier = JSON.stringify(normalizePath(resolve('test/e2e/toy-question', modulePath)));
  const statements = `import { registerGrade } from ${specifier}; registerGrade();`;
  return { name: 'prepend-registration', transform: (code, id) => (entryIds.includes(id) ? statements + code : null) };
}

export default mergeConfig(config, {
  main: { plugins: [prependRegistration(Object.values(config.main.build.rolldownOptions.input), 'grade-type.ts')] },
  renderer: { plugins: [prependRegistration(['src/renderer/main.ts'], 'GradePanel.svelte')] },
});
