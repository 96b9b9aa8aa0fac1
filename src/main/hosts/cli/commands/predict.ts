import type { Command } from 'commander';
import { createDeviceOption, type DeviceFlag } from '../device-option.ts';
import { parseFileOptions, type FileFlags, addFileOptions } from '../file-options.ts';
import type { Terminal } from '../terminal.ts';

export function addPredictCommand(program: Command, terminal: Terminal): void {
  addFileOptions(program.command('predict <project> <file>'))
    .description('suggestions for the documents of a file, as JSON lines, without importing them')
    .addOption(createDeviceOption())
    .action(async (project: string, file: string, flags: FileFlags & DeviceFlag) => {
      await terminal.api.devices.use({ device: flags.device });
      await terminal.open(project);
      for await (const { predictions, problems } of await terminal.api.predict({ file, ...parseFileOptions(flags) })) {
        for (const problem of problems) terminal.printMessage(problem);
        await terminal.write(predictions.map((prediction) => `${JSON.stringify(prediction)}\n`).join(''));
      }
    });
}
