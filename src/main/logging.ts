// The diagnostic log. Error messages, paths, arguments and job titles can quote a note, so none of them is written.
import log from 'electron-log/node.js';
import manifest from '../../package.json' with { type: 'json' };
import { getHomePath } from './paths.ts';

const MAX_CAUSE_DEPTH = 5;
/** Matches system and SQLite codes such as `ENOSPC`, and no diagnosis code. */
const ERROR_CODE = /^[A-Z]{3}[A-Z\d_]*$/;
/** Captures a V8 frame's function name and its script's base name with line and column. */
const STACK_FRAME = /^ {4}at (?:((?:async |new )?[\w$.#<>]+) \()?(?:.*[\\/:])?([\w.-]+\.[cm]?[jt]s:\d+:\d+)\)?$/;

export const getLogPath = (): string => getHomePath('logs', 'assay.log');

const { file, console: consoleTransport } = log.transports;
file.setAppName(manifest.productName);
file.resolvePathFn = getLogPath;
file.maxSize = 2 ** 20;
file.format = `{iso} ${process.pid} {level} {text}`;
file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
// stdout carries command output. This also silences the library's report that the log file is not writable.
consoleTransport.writeFn = () => {};

const loggedErrors = new WeakSet<Error>();

function formatFrames({ stack, message }: Error): string {
  // The stack starts with the message, which can itself contain lines that look like frames.
  const lines = String(stack).replace(message, '').split('\n');
  return lines
    .map((line) => STACK_FRAME.exec(line))
    .map((match) => (match ? `\n    at ${match[1] ?? '<anonymous>'} (${match[2]})` : ''))
    .join('');
}

/** Formats the type, code and frames of `error` and of its causes. An error's frames are written only once. */
function formatError(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return typeof error;
  const { code } = Object(error);
  const summary = error.constructor.name + (typeof code === 'string' && ERROR_CODE.test(code) ? ` ${code}` : '');
  if (loggedErrors.has(error)) return summary;
  loggedErrors.add(error);
  const hasCause = error.cause !== undefined && depth < MAX_CAUSE_DEPTH;
  return summary + formatFrames(error) + (hasCause ? `\n  caused by ${formatError(error.cause, depth + 1)}` : '');
}

/** `event` must consist of identifiers from the source code and numbers, never of user data. */
export function logEvent(event: string): void {
  log.info(event);
}

/** `operation` has the same restriction as the `event` of `logEvent`. `error` may contain anything. */
export function logError(operation: string, error: unknown): void {
  log.error(`${operation}: ${formatError(error)}`);
}

/** Logs the versions of this process and its uncaught exceptions, without changing how they are handled. */
export function startLogging(host: 'desktop' | 'cli'): void {
  const { platform, arch, versions } = process;
  const runtime = versions.electron ? `Electron ${versions.electron}` : `Node ${versions.node}`;
  logEvent(`${host} started: Assay ${manifest.version}, ${runtime}, ${platform} ${arch}`);
  process.on('uncaughtExceptionMonitor', (error, origin) => logError(origin, error));
}
