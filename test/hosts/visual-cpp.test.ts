import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addVisualCppRuntime } from '../../packaging/visual-cpp.ts';
import { createTempDirectory } from '../support/directories.ts';

const shipped = join(import.meta.dirname, '../../node_modules/onnxruntime-node/bin/napi-v6/win32/x64');
// As `objdump -p onnxruntime.dll` lists them.
const imported = [
  'msvcp140.dll',
  'msvcp140_1.dll',
  'msvcp140_atomic_wait.dll',
  'vcruntime140.dll',
  'vcruntime140_1.dll',
];

test('the Windows package gets each Visual C++ library that ONNX Runtime needs, or is not made', async () => {
  const [folder, system] = [createTempDirectory(), createTempDirectory()];
  copyFileSync(join(shipped, 'onnxruntime.dll'), join(folder, 'onnxruntime.dll'));
  await expect(addVisualCppRuntime(folder, system)).rejects.toThrow(/140.*Visual C\+\+ Redistributable/);

  for (const name of [...imported, 'concrt140.dll', 'msvcp140_2.dll']) writeFileSync(join(system, name), '');
  writeFileSync(join(system, 'msvcp140.dll'), '\0CONCRT140.dll\0');
  await addVisualCppRuntime(folder, system);
  expect(readdirSync(folder).sort()).toEqual(['concrt140.dll', 'onnxruntime.dll', ...imported].sort());
});
