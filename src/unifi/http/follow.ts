import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { backOff } from '../../common/async/back-off.js';
import { messageOf } from '../../common/errors.js';
import { ConsoleError, type SocketListener } from '../console.js';
import type { Destination } from './transport.js';

/** Keeps the console's proxy from dropping an idle socket, and finds a dead one. */
const PING_EVERY_MS = 30_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

interface Disconnection {
  readonly reason: string;
  readonly heardAt?: number;
}

/** Keeps a WebSocket open until `signal` aborts. */
export async function follow(
  withDestination: <T>(open: (destination: Destination) => Promise<T>) => Promise<T>,
  listener: SocketListener,
  signal: AbortSignal,
): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    const began = performance.now();
    const { reason, heardAt } = await withDestination((destination) =>
      listen(destination, listener, signal),
    ).then(
      ({ closed }) => closed,
      (error: unknown): Disconnection => ({ reason: messageOf(error) }),
    );
    if (signal.aborted) return;
    listener.disconnected(reason, heardAt);
    // A socket that is accepted and dropped at once must back off too.
    if (performance.now() - began > LONGEST_WAIT_MS) failures = 0;
    const wait = backOff(failures++, { firstMs: FIRST_WAIT_MS, maxMs: LONGEST_WAIT_MS });
    await sleep(wait, undefined, { ref: false });
  }
}

/** Resolves once the socket is open. `closed` then gives the reason why it ended. */
async function listen(
  { endpoint: { dialer }, path, headers, deadline }: Destination,
  listener: SocketListener,
  signal: AbortSignal,
): Promise<{ closed: Promise<Disconnection> }> {
  const checked = await dialer.dial();
  const socket = new WebSocket(`wss://${dialer.address}${path}`, {
    headers,
    createConnection: () => checked,
    maxPayload: MAX_MESSAGE_BYTES,
  });
  let failure: Error | undefined;
  let heard = false;
  let heardAt: number | undefined;
  const hear = (): void => {
    heard = true;
    heardAt = Date.now();
  };
  const end = (error?: Error): void => {
    failure ??= error;
    socket.terminate();
  };
  const stop = (): void => end();
  const silent = (): void => end(new Error('the console stopped answering'));
  const opening = setTimeout(silent, Math.max(1, deadline - performance.now()));
  let pinging: NodeJS.Timeout | undefined;

  socket
    .on('error', (error) => (failure ??= error))
    .on('unexpected-response', (_, { statusCode: status }) =>
      end(new ConsoleError(`UniFi GET ${path.split('?', 1)[0]} returned ${status}`, { status })),
    )
    .on('open', () => {
      clearTimeout(opening);
      hear();
      pinging = setInterval(() => {
        if (heard) socket.ping();
        else silent();
        heard = false;
      }, PING_EVERY_MS);
      listener.connected();
    })
    .on('pong', hear)
    .on('message', (data: Buffer) => {
      hear();
      listener.message(data);
    });
  const closed = new Promise<Disconnection>((resolve) => {
    socket.on('close', (code) => {
      clearTimeout(opening);
      clearInterval(pinging);
      signal.removeEventListener('abort', stop);
      resolve({ reason: failure?.message ?? `the connection was closed (${code})`, heardAt });
    });
  });
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();

  await once(socket, 'open').catch((error: unknown) => Promise.reject(failure ?? error));
  return { closed };
}
