import type { Socket } from 'node:net';
import { type Address, formatAddress } from '../../config/address.js';
import {
  type AcceptedCertificate,
  CertificateTrust,
  type TrustPolicy,
} from './certificate-trust.js';
import { handshake } from './handshake.js';
import type { PinStore } from './pin-store.js';

export const CONNECT_TIMEOUT_MS = 10_000;

/** Opens sockets that credentials may be sent over. Requests and WebSockets get theirs here. */
export interface Dialer {
  /** `host:port`. */
  readonly address: string;
  /** That of the latest connection. */
  readonly certificate?: AcceptedCertificate;
  dial(): Promise<Socket>;
}

export class TlsDialer implements Dialer {
  readonly address: string;
  certificate: AcceptedCertificate | undefined;
  private readonly trust: CertificateTrust;

  constructor(
    private readonly target: Required<Address>,
    policy: TrustPolicy,
    pins: PinStore,
  ) {
    this.address = formatAddress(target);
    this.trust = new CertificateTrust(target, policy, pins);
  }

  async dial(): Promise<Socket> {
    const socket = await handshake(this.target, CONNECT_TIMEOUT_MS);
    try {
      this.certificate = await this.trust.judge(socket);
      if (socket.destroyed) throw new Error('the console closed the connection');
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }
}
