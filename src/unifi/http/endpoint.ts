import type { Socket } from 'node:net';
import { callbackify } from 'node:util';
import pLimit, { type LimitFunction } from 'p-limit';
// A private path: the package's index adds fetch, caches and mocks, and 4 to 8% to the CPU of a
// start. The build bundles this file, so a release that moves it fails the build, not a user.
import Pool from 'undici/lib/dispatcher/pool.js';
import { ConsoleError, type Route } from '../console.js';
import type { Dialer } from '../tls/dialer.js';
import { withCompression } from './compression.js';
import {
  describeRequest,
  Exchange,
  MAX_REPLY_MB,
  type WireReply,
  type WireRequest,
} from './exchange.js';

/** Enough for all the lists of a plan in one round trip. They are opened only as needed. */
const CONNECTIONS = 32;
const MAX_WAITING = 1_000;
/** Spares most calls a handshake, yet ends before a server would drop an idle socket. */
const KEEP_ALIVE_MS = 55_000;

export function openPool(origin: string, connections: number, open: () => Promise<Socket>): Pool {
  const dial = callbackify(open);
  return new Pool(origin, {
    connections,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connect: (_, done) => dial((error, socket) => (error ? done(error, null) : done(null, socket))),
  });
}

/** The connections to one `host:port`, and the bounded queue before them. */
export class Endpoint {
  private readonly pool: Pool;
  private readonly queue: LimitFunction;
  private latestRoute: Route | undefined;

  /** Consoles behind the cloud have a queue each, before one `shared` pool. */
  constructor(
    readonly dialer: Dialer,
    shared?: { readonly pool: Pool; readonly connections: number },
  ) {
    this.queue = pLimit(shared?.connections ?? CONNECTIONS);
    this.pool =
      shared?.pool ?? openPool(`https://${dialer.address}`, CONNECTIONS, () => this.dial());
  }

  async exchange(request: WireRequest): Promise<WireReply> {
    if (this.queue.pendingCount >= MAX_WAITING) {
      throw new ConsoleError(
        `${describeRequest(request)} was not sent: ${MAX_WAITING} requests already wait for this console`,
      );
    }
    return withCompression(request, MAX_REPLY_MB * 2 ** 20, (sent) => {
      const exchange = new Exchange(sent, this.dialer.address);
      this.queue(() => exchange.sendOver(this.pool)).catch((error: Error) =>
        exchange.onResponseError(undefined, error),
      );
      return exchange.reply;
    });
  }

  async route(): Promise<Route> {
    if (!this.latestRoute) (await this.dial()).destroy();
    return this.latestRoute ?? {};
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async dial(): Promise<Socket> {
    const socket = await this.dialer.dial();
    this.latestRoute = { localAddress: socket.localAddress, remoteAddress: socket.remoteAddress };
    return socket;
  }
}
