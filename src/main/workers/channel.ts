// The one protocol between the host and its threads and child processes.
import { type BirpcReturn, createBirpc } from 'birpc';
import { UserError } from '../../shared/errors.ts';
import { toUserError } from '../storage/errors.ts';

/** One end of a connection. Messages are structured clones. */
export interface Transport {
  post(message: unknown): void;
  onMessage(listener: (message: unknown) => void): void;
}

/** A structured clone drops an error's `code` and any class but the built-in ones, so errors are sent as data. */
interface SerialisedError {
  name: string;
  message: string;
  stack?: string;
  code?: string;
}

/** birpc puts the error of a failed call in `e`. */
interface ChannelMessage {
  e?: unknown;
}

const ERROR_CLASSES = [UserError, TypeError, RangeError, ReferenceError, SyntaxError];

function serialiseError(thrown: unknown): SerialisedError {
  const error = toUserError(thrown);
  if (!(error instanceof Error)) return { name: 'Error', message: String(error) };
  const { message, stack, code } = error as NodeJS.ErrnoException;
  return { name: error instanceof UserError ? UserError.name : error.name, message, stack, code };
}

function deserialiseError({ name, message, stack, code }: SerialisedError): Error {
  const ErrorClass = ERROR_CLASSES.find((candidate) => candidate.name === name);
  const error = ErrorClass ? new ErrorClass(message) : Object.assign(new Error(message), { name });
  return Object.assign(error, stack && { stack }, code !== undefined && { code });
}

/** Serves `functions` to the other end and returns its functions. An error keeps its message, stack and code. */
export function openChannel<Remote extends object, Local extends object>(
  transport: Transport,
  functions: Local,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(functions, {
    post: (message) => transport.post(message),
    on: (listener) => transport.onMessage(listener),
    serialize: (message: ChannelMessage) => (message.e ? { ...message, e: serialiseError(message.e) } : message),
    deserialize: (message: ChannelMessage) =>
      message.e ? { ...message, e: deserialiseError(message.e as SerialisedError) } : message,
    timeout: -1,
  });
}

/** `port` is a `Worker` in the host, and `parentPort` in the thread. */
export function createPortTransport(port: {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (message: unknown) => void): unknown;
}): Transport {
  return { post: (message) => port.postMessage(message), onMessage: (listener) => port.on('message', listener) };
}
