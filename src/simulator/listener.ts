import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { KeyPair } from './certificate.js';
import type { Routing } from './routing.js';

export const HOST = '127.0.0.1';
const KEEP_ALIVE_MS = 75_000;

/** Answers a listener's requests from its routes. */
interface Handler {
  respond(routing: Routing, request: http.IncomingMessage, out: http.ServerResponse): Promise<void>;
  upgrade(routing: Routing, request: http.IncomingMessage, socket: Duplex): Promise<void>;
}

/** A port or socket that can be closed and opened again at the same address. */
export class Listener {
  private server?: http.Server;
  private readonly connections = new Set<Socket>();
  private readonly upgraded = new Set<Duplex>();

  constructor(
    private address: number | string,
    public routing: Routing,
    private readonly responder: Handler,
  ) {}

  get port(): number {
    return typeof this.address === 'number' ? this.address : 0;
  }

  async open(tls?: KeyPair): Promise<void> {
    if (this.server) return;
    const { address, responder } = this;
    const server: http.Server = tls ? https.createServer(tls) : http.createServer();
    server.keepAliveTimeout = KEEP_ALIVE_MS;
    server.on('request', (request, response) => {
      responder.respond(this.routing, request, response).catch(() => response.destroy());
    });
    server.on('upgrade', (request, socket) => {
      socket.on('error', () => socket.destroy());
      this.upgraded.add(socket.on('close', () => this.upgraded.delete(socket)));
      responder.upgrade(this.routing, request, socket).catch(() => socket.destroy());
    });
    server.on('connection', (socket) => {
      this.connections.add(socket.on('close', () => this.connections.delete(socket)));
    });
    server.listen(typeof address === 'number' ? { host: HOST, port: address } : { path: address });
    await once(server, 'listening');
    if (address === 0) this.address = (server.address() as AddressInfo).port;
    this.server = server;
  }

  /** Serves other routes from now on. WebSockets belong to the former ones, so they are closed. */
  reroute(routing: Routing): void {
    this.routing = routing;
    for (const socket of this.upgraded) socket.destroy();
  }

  async close(): Promise<void> {
    if (!this.server) return;
    const closed = once(this.server.close(), 'close');
    this.server = undefined;
    for (const socket of this.connections) socket.destroy();
    await closed;
  }
}
