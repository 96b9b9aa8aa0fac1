import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';

/** The placeholders of the arguments and options that take a list of input paths. */
const PATH_LIST_NAMES = ['files', 'packages'];

/** Returns the sorted paths that match `*` and `?` in `pattern`, or `pattern` itself if it exists or nothing matches. */
function expandWildcards(pattern: string): string[] {
  const wildcardIndex = pattern.search(/(?<!^[\\/]{2})[*?]/);
  if (wildcardIndex < 0 || existsSync(pattern)) return [pattern];
  const prefix = pattern.slice(0, wildcardIndex).replace(/[^\\/]*$/, '');
  const directory = dirname(`${prefix}*`);
  // A bracket is an ordinary character in a Windows file name.
  const matches = globSync(pattern.slice(prefix.length).replaceAll('[', '[[]'), { cwd: directory });
  return matches.length > 0 ? matches.sort().map((match) => join(directory, match)) : [pattern];
}

/** Expands wildcards in the path lists of a parsed `command`, which cmd.exe and PowerShell leave to the program. */
export function expandPathLists(command: Command): void {
  for (const [index, argument] of command.registeredArguments.entries()) {
    if (argument.variadic && PATH_LIST_NAMES.includes(argument.name())) {
      command.processedArgs[index] = command.processedArgs[index].flatMap(expandWildcards);
    }
  }
  for (const option of command.options) {
    if (!PATH_LIST_NAMES.some((name) => option.flags.endsWith(`<${name}...>`))) continue;
    const patterns: string[] | undefined = command.getOptionValue(option.attributeName());
    if (patterns) command.setOptionValue(option.attributeName(), patterns.flatMap(expandWildcards));
  }
}
