import type {
  ConsoleApp,
  RequestOptions,
  Route,
  SocketListener,
  WriteRequest,
} from '../console.js';
import type { Endpoint } from './endpoint.js';
import type { Session } from './session.js';

/** Where each application is on a UniFi OS console. */
export const ROOTS = { os: '', network: '/proxy/network', protect: '/proxy/protect', access: '' };

/** Who gets a turn first under a rate limit: a change that is being applied, a caller, or neither. */
export type Priority = 'change' | 'caller' | 'background';

/** What the requests of one call share, so that together they wait no longer than one would. */
export interface WaitLimit {
  /** How long, if not as long as a read. */
  readonly waitMs?: number;
  /** Epoch milliseconds. */
  latest?: number;
  hasWritten?: boolean;
  /** Aborts when nobody waits for the call any more. */
  readonly abandoned?: AbortSignal;
}

export interface Call extends Omit<RequestOptions, 'query'>, Pick<WriteRequest, 'beforeSend'> {
  readonly app: ConsoleApp;
  readonly method: string;
  /** Below the app's root, with its query. */
  readonly path: string;
  readonly body?: unknown;
  readonly write?: boolean;
  readonly raw?: boolean;
  readonly priority?: Priority;
  readonly waitLimit?: WaitLimit;
}

export interface Answer {
  readonly body: unknown;
  readonly bytes: number;
}

/** A call's destination and credential. */
export interface Destination {
  readonly endpoint: Endpoint;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly deadline: number;
  readonly session?: Session;
}

/** A way to one console: a direct connection, or Ubiquiti's cloud. */
export interface Transport {
  readonly main: Endpoint;
  perform(call: Call): Promise<Answer>;
  /** Keeps a WebSocket open until `signal` aborts. */
  follow(call: Call, listener: SocketListener, signal: AbortSignal): Promise<void>;
  route(): Promise<Route>;
  close(): Promise<void>;
}
