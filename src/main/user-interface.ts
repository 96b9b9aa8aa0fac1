// Lets a message give advice in the terms of the interface that this process serves.

type UserInterface = 'commandLine' | 'window';

/** Worker threads and child processes inherit the setting, so call this before any job starts. */
export function setUserInterface(name: UserInterface): void {
  process.env.ASSAY_INTERFACE = name;
}

/** Returns the wording for the interface in use. Call it when the message is built, not when its module loads. */
export function selectWording(wordings: Record<UserInterface, string>): string {
  return process.env.ASSAY_INTERFACE === 'commandLine' ? wordings.commandLine : wordings.window;
}

/** Advice for a file in which no label column was recognised. */
export function getLabelColumnAdvice(): string {
  return selectWording({
    commandLine: 'Name their column with --label-column.',
    window: 'Give their column the heading “label”.',
  });
}
