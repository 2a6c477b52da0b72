import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { Agent, request } from 'undici';
import { makeCertificate } from '../src/simulator/certificate.js';
import type { SimulatedConsole } from './console.js';

export interface ReplayedConsole extends SimulatedConsole {
  /** What it has answered so far. */
  readonly served: { requests: number; bytes: number };
  /** Answers for another simulator from now on, so that the servers need no restart. */
  switchTo(other: SimulatedConsole): void;
}

interface Recording {
  readonly status: number;
  readonly type: string;
  readonly body: Buffer;
}

/**
 * Stands before the simulator, and answers a GET that it has seen before from memory. The simulator
 * is slower on some routes than on others, which says nothing of a console or of the servers.
 */
export async function replay(first: SimulatedConsole): Promise<ReplayedConsole> {
  let unifi = first;
  const dispatcher = new Agent({ connect: { rejectUnauthorized: false } });
  const record = async (path: string): Promise<Recording> => {
    const { statusCode, headers, body } = await request(`https://${unifi.address}${path}`, {
      headers: { 'x-api-key': unifi.env.UNIFI_API_KEY },
      dispatcher,
    });
    const type = String(headers['content-type']);
    return { status: statusCode, type, body: Buffer.from(await body.arrayBuffer()) };
  };
  const recordings = new Map<string, Recording>();
  const served = { requests: 0, bytes: 0 };
  const answer = async (
    { method, url = '/' }: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> => {
    if (method !== 'GET') return void response.writeHead(405).end();
    if (!recordings.has(url)) recordings.set(url, await record(url));
    const { status, type, body } = recordings.get(url)!;
    served.requests++;
    served.bytes += body.length;
    const headers = { 'content-type': type, 'content-length': body.length };
    // Like a console (home-assistant/core#74602), it does not say how long the connection stays
    // open. Node would say so, unless it is given this header.
    response.writeHead(status, { ...headers, connection: 'keep-alive' }).end(body);
  };
  const server = createServer(
    await makeCertificate(),
    (asked, response) => void answer(asked, response),
  );
  server.keepAliveTimeout = 75_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    served,
    address: `127.0.0.1:${port}`,
    env: { ...unifi.env, UNIFI_PORT: String(port) },
    switchTo(other) {
      unifi = other;
      recordings.clear();
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await dispatcher.destroy();
    },
  };
}
