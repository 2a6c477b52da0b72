import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, createSecureContext, type TLSSocket } from 'node:tls';
import { once as lazy } from 'es-toolkit/function';
import type { Address } from '../../config/address.js';

/** Node would otherwise build one for each connection. */
const sharedContext = lazy(() => createSecureContext());

/** Connects and sends nothing. The caller must judge the certificate before it uses the socket. */
export async function handshake(
  { host, port }: Required<Address>,
  timeoutMs: number,
): Promise<TLSSocket> {
  const servername = isIP(host) ? undefined : host;
  const secureContext = sharedContext();
  const socket = connect({ host, port, servername, secureContext, rejectUnauthorized: false });
  // Until a user of the socket listens for errors, one would end the process.
  socket.on('error', () => socket.destroy());
  const timer = setTimeout(() => socket.destroy(new Error('the connection timed out')), timeoutMs);
  try {
    await once(socket, 'secureConnect');
    return socket.setNoDelay();
  } finally {
    clearTimeout(timer);
  }
}
