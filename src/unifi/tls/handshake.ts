import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect, type TLSSocket } from 'node:tls';
import type { Address } from '../../config/address.js';

/** Connects and sends nothing. The caller must judge the certificate before it uses the socket. */
export async function handshake(
  { host, port }: Required<Address>,
  timeoutMs: number,
): Promise<TLSSocket> {
  const servername = isIP(host) ? undefined : host;
  const socket = connect({ host, port, servername, rejectUnauthorized: false });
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
