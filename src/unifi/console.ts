import { type FailureKind, ToolError } from '../common/errors.js';
import { textOf } from '../common/json.js';
import { isPlanning } from './planned-state.js';

/**
 * Where a path is rooted: `os` at the console itself, `network` at `/proxy/network` (the root of a
 * standalone controller), `protect` at `/proxy/protect`, `access` at the Access host and port.
 */
export type ConsoleApp = 'os' | 'network' | 'protect' | 'access';

type QueryValue = string | number | boolean | readonly string[] | undefined;

export interface RequestOptions {
  /** Encoded for you. A list repeats its key; undefined is left out. */
  readonly query?: Readonly<Record<string, QueryValue>>;
  /** `auto`, the default, is the API key if there is one, else the login. Access has its token. */
  readonly credential?: 'auto' | 'key' | 'login' | 'none';
  readonly timeoutMs?: number;
}

export interface WriteRequest extends RequestOptions {
  readonly method: 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly body?: unknown;
  /** Set by the host. It runs when the cloud's rate limit lets the write go, and throws to stop it. */
  readonly beforeSend?: (waitedMs: number) => void;
}

export interface ControllerInfo {
  readonly name: string;
  readonly host: string;
  readonly site: string;
  /** The same for controllers that are sites of one console, reached with the same credentials. */
  readonly consoleId: string;
  readonly simulated: boolean;
  /** Reached through Ubiquiti's cloud. `host` is then the console's id there. */
  readonly viaCloud?: boolean;
  readonly hasApiKey: boolean;
  readonly hasLogin: boolean;
  readonly hasAccess: boolean;
  readonly protectApi: 'internal' | 'integration';
  readonly writeApi: 'auto' | 'private';
}

export interface SocketListener {
  message(data: Buffer): void;
  connected(): void;
  /** `heardAt` is the socket's last sign of life. An attempt to connect that fails has none. */
  disconnected(reason: string, heardAt?: number): void;
}

export interface Route {
  readonly localAddress?: string;
  readonly remoteAddress?: string;
  /** There are then no addresses: what a change must not cut is the console's way to the internet. */
  readonly viaCloud?: boolean;
}

/** What a tool may do with a console. A failed read throws `ConsoleError`. */
export interface ConsoleReader {
  readonly controller: ControllerInfo;
  /** The parsed body, envelope and all. It is cached and shared between callers: never change it. */
  get<T = unknown>(app: ConsoleApp, path: string, options?: RequestOptions): Promise<T>;
  /** As `get`, for the reports and searches that consoles take as a POST. Any other is refused. */
  search<T = unknown>(
    app: ConsoleApp,
    path: string,
    body: unknown,
    options?: RequestOptions,
  ): Promise<T>;
  /** The raw body, shared while in flight and never kept. */
  download(app: ConsoleApp, path: string, options?: RequestOptions): Promise<Buffer>;
  /** Keeps a WebSocket open, with pings and back-off, until the returned function is called. */
  follow(
    app: ConsoleApp,
    path: string,
    listener: SocketListener,
    options?: RequestOptions,
  ): () => void;
  /** The addresses at both ends of the connection, which a change must not cut. */
  route(): Promise<Route>;
}

/** Handed only to step handlers, by `ChangeRunner`. */
export interface ConsoleWriter extends ConsoleReader {
  /** Sends once, never again, and clears the controller's cache. Resolves to the parsed body. */
  send<T = unknown>(app: ConsoleApp, path: string, request: WriteRequest): Promise<T>;
}

/** The configured controllers, read-only. */
export abstract class Consoles {
  abstract names(): readonly string[];
  /** Takes a real name, as the dispatcher leaves it in `args.controller`. */
  abstract reader(controller: string): ConsoleReader;
}

export interface ConsoleFailure {
  /** Undefined when no reply came from the console. */
  readonly status?: number;
  /** The status with which Ubiquiti's cloud answered in the console's place. */
  readonly cloudStatus?: number;
  /** The cloud's rate limit kept the request back, and has room again after this long. */
  readonly retryInMs?: number;
  /** The console's own error code, such as `api.err.MacUsed`. */
  readonly code?: string;
  /** A write went out and no refusal came back, so it may have landed. */
  readonly mayHaveLanded?: boolean;
  readonly timedOut?: boolean;
  /** The console lacks the application or the route. */
  readonly unsupported?: boolean;
}

/** The code of a 401 that is about the site, not about the credential. */
export const NO_SITE = 'api.err.NoSiteContext';

export class ConsoleError extends ToolError {
  constructor(
    message: string,
    readonly failure: ConsoleFailure = {},
  ) {
    super(kindOf(failure), message);
  }
}

/** Whether the console answered with one of these statuses. */
export function hasStatus(error: unknown, ...statuses: number[]): error is ConsoleError {
  return error instanceof ConsoleError && statuses.includes(error.failure.status ?? 0);
}

/** A request was not sent, because its call was cancelled or had failed by then. */
export class AbandonedError extends ConsoleError {
  override readonly kind = 'unavailable';
}

function kindOf({ timedOut, unsupported, retryInMs }: ConsoleFailure): FailureKind {
  if (timedOut) return 'timeout';
  if (unsupported) return 'unsupported';
  return retryInMs === undefined ? 'console' : 'unavailable';
}

/** Whether the cloud's rate limit kept a request from being sent. */
export function isRateLimited(error: unknown): error is ConsoleError {
  return error instanceof ConsoleError && error.failure.retryInMs !== undefined;
}

/** Whether an id stands for that of a record which is only planned, such as `<new network IoT>`. */
export function isPlaceholder(id: string): boolean {
  return id.startsWith('<');
}

/** An id or MAC for use in a path. Consoles do not decode `%3A`, so it is checked, not escaped. */
export function pathSegment(id: string): string {
  if (/^(?!\.\.?$)[\w.:-]{1,128}$/.test(id)) return id;
  // The planned state answers for such a path itself, and never sends it.
  if (isPlaceholder(id) && isPlanning()) return encodeURIComponent(id);
  throw new ToolError('invalid', 'An id is 1 to 128 letters, digits and the characters _ . : -');
}

/** The path of one record of a collection. */
export function recordPath(path: string, id: unknown): string {
  return `${path}/${pathSegment(textOf(id))}`;
}
