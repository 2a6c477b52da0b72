import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { makeCertificate } from '../../src/simulator/index.js';

export interface RecordedReply {
  status?: number;
  headers?: Record<string, string>;
  /** A Buffer is sent as it is, anything else as JSON. */
  body: unknown;
}

/**
 * Serves fixed replies over TLS, and accepts a WebSocket on any path. `replies` is keyed by path,
 * without the query, and may be changed while it runs. Any other path gets a 404.
 */
export async function startRecordedConsole(replies = new Map<string, RecordedReply>()) {
  const served = new Set<RecordedReply>();
  const server = createServer(await makeCertificate(), (request, response) => {
    const reply = replies.get(request.url!.split('?')[0]!) ?? { status: 404, body: {} };
    served.add(reply);
    request.resume();
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json',
      ...reply.headers,
    });
    response.end(Buffer.isBuffer(reply.body) ? reply.body : JSON.stringify(reply.body));
  });
  const sockets = new WebSocketServer({ server });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    host: '127.0.0.1',
    port: (server.address() as AddressInfo).port,
    replies,
    /** The replies that were asked for. */
    served,
    /** The open WebSockets. */
    sockets: sockets.clients,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
