import type { JobContext } from './job-context.ts';

/** A function that runs in a job's thread or process. Only there is `load` called, so the host never imports it. */
export interface JobDefinition<Handler = unknown> {
  /** Identifies the definition to the worker. Unique across all features. */
  name: string;
  load(): Promise<Handler>;
}

export type JobInput<Handler> = Handler extends (...args: infer Args) => unknown ? Args[0] : never;
export type JobResult<Handler> = Handler extends (...args: never) => infer Result ? Awaited<Result> : never;
export type JobChunk<Handler> = Handler extends (...args: infer Args) => unknown
  ? Args[1] extends JobContext<infer Chunk>
    ? Chunk
    : never
  : never;

type HandlerLoaders = Record<string, () => Promise<(input: never, context: never) => unknown>>;
type JobDefinitions<Loaders extends HandlerLoaders> = {
  [Name in keyof Loaders]: JobDefinition<Awaited<ReturnType<Loaders[Name]>>>;
};

/** Each value of `loaders` imports a function of an input and a `JobContext`. Its key becomes the definition's name. */
export function defineJobs<Loaders extends HandlerLoaders>(loaders: Loaders): JobDefinitions<Loaders> {
  const entries = Object.entries(loaders).map(([name, load]) => [name, { name, load }]);
  return Object.fromEntries(entries);
}

/** Indexes the definitions of several features by name. Throws if two have the same name. */
export function indexJobs(groups: Record<string, JobDefinition>[]): Map<string, JobDefinition> {
  const definitions = new Map<string, JobDefinition>();
  for (const definition of groups.flatMap((group) => Object.values(group))) {
    if (definitions.has(definition.name)) throw new Error(`Two job definitions are named "${definition.name}".`);
    definitions.set(definition.name, definition);
  }
  return definitions;
}
