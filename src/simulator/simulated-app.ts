import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { WebSocket } from 'ws';
import type { Fields } from '../common/json.js';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** A record in the simulator's state. Tests may change it. */
export type Row = Record<string, unknown>;

export interface SimulatedRequest {
  readonly method: string;
  /** As sent, with the proxy prefix and without the query. */
  readonly path: string;
  readonly params: Readonly<Record<string, string | undefined>>;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  /** The JSON object to act on; empty if there is none. A fault may have changed it. */
  readonly body: Fields;
  /** The parsed body as it was sent, for echoes and for bodies that are arrays. */
  readonly sent: unknown;
  /** The valid credential that came with it. Without one, nothing under `/proxy` is reached. */
  readonly credential?: 'key' | 'login' | 'token' | 'cloud';
}

export interface Route {
  readonly method: Method;
  /** Below the app's root, such as `/integration/v1/cameras/:id`. */
  readonly path: string;
  /** Marks a POST that only reads. */
  readonly search?: boolean | ((body: unknown) => boolean);
  /** Returns the JSON body of a 200, or an `Answer`. Throws a `Refusal`. */
  handle(request: SimulatedRequest): unknown;
}

export interface SocketRoute {
  readonly path: string;
  /** Throws a `Refusal` to turn the upgrade down. */
  admit?(request: SimulatedRequest): void;
  open(socket: WebSocket, request: SimulatedRequest): void;
}

/** One application on the console. `apps.ts` lists them. */
export interface SimulatedApp<State = unknown> {
  readonly state: State;
  readonly routes: readonly Route[];
  readonly sockets?: readonly SocketRoute[];
  /** The reply to a path that has no route; a bare 404 without it. */
  notFound?(request: SimulatedRequest): Answer;
  /** A copy of the configuration, in a form that compares equal after a change and its undo. */
  snapshot(): unknown;
  /** Stops timers. Sockets are closed for you. */
  close?(): void;
}

export interface SimulatorOptions {
  /**
   * The version of Network: 9 has legacy rules, 10 (the default, as 10.6) zones, 11 UUID ids. The
   * others are earlier releases of 10, whose Integration API differs.
   */
  readonly profile?: 9 | '10.0' | '10.1' | '10.3' | 10 | 11;
  /** The site once had legacy rules. The policies made from them have no Integration id. */
  readonly migrated?: boolean;
  /** The gateway has a second WAN. With `failed-over`, the first is down and the second in use. */
  readonly secondWan?: boolean | 'failed-over';
  /** An Express serves as an access point, and is listed before the gateway. */
  readonly express?: boolean;
  /** Two ports of the core switch form a link aggregate. */
  readonly aggregate?: boolean;
  /** One SSID has private pre-shared keys. */
  readonly privateKeys?: boolean;
  /** Clients, radios, cables and the internet line have the faults that administrators meet. */
  readonly troubled?: boolean;
  /** The login and the API key may only view: each write gets a 403. */
  readonly viewOnly?: boolean;
  /** Simulators with the same value are the same console, wherever they listen. Random by default. */
  readonly identity?: string;
  /** Connected clients on the default site. */
  readonly clients?: number;
  /** Adopted devices on the default site. */
  readonly devices?: number;
  /** How many sites, or the short names of those beside `default`. */
  readonly sites?: number | readonly string[];
  /** A self-hosted Network application: no UniFi OS, proxy prefix, API key or other apps. */
  readonly standalone?: boolean;
  /** What is installed beside Network; both by default. */
  readonly apps?: readonly ('protect' | 'access')[];
  readonly port?: number;
  readonly accessPort?: number;
  readonly apiKey?: string;
  /** PEM. By default a self-signed certificate is made. */
  readonly tls?: { readonly cert: string; readonly key: string };
  /** Serve every app on one private socket, without TCP or TLS. */
  readonly embedded?: boolean;
  /** Cameras see motion now and then by themselves. On by default when embedded. */
  readonly lively?: boolean;
}

/** Any reply but a 200 with JSON. A Buffer or string is sent as it is, anything else as JSON. */
export class Answer {
  constructor(
    readonly status: number,
    readonly body?: unknown,
    readonly headers: OutgoingHttpHeaders = {},
  ) {}
}

/** Ends a request early with this status and body. */
export class Refusal extends Error {
  readonly answer: Answer;

  constructor(status: number, body?: unknown, headers?: OutgoingHttpHeaders) {
    super(`Refused with ${status}`);
    this.answer = new Answer(status, body, headers);
  }
}
