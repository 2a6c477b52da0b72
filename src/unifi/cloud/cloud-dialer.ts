import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { type Address, formatAddress, parseAddress } from '../../config/address.js';
import { type AcceptedCertificate, UntrustedCertificate } from '../tls/certificate-trust.js';
import { CONNECT_TIMEOUT_MS, type Dialer } from '../tls/dialer.js';
import { handshake } from '../tls/handshake.js';

/** The key opens a whole fleet, so only a trusted CA will do: there is no pin and no first use. */
export class CloudDialer implements Dialer {
  readonly address: string;
  certificate: AcceptedCertificate | undefined;
  private readonly target: Required<Address>;
  /** The settings allow this on loopback only. */
  private readonly isPlain: boolean;

  constructor(origin: string) {
    this.isPlain = origin.startsWith('http:');
    const { host, port = this.isPlain ? 80 : 443 } = parseAddress(origin);
    this.target = { host, port };
    this.address = formatAddress(this.target);
  }

  async dial(): Promise<Socket> {
    if (this.isPlain) {
      const plain = connect({ ...this.target, noDelay: true });
      await once(plain, 'connect');
      return plain;
    }
    const socket = await handshake(this.target, CONNECT_TIMEOUT_MS);
    if (socket.authorized) {
      this.certificate = { trust: 'ca', fingerprint: socket.getPeerCertificate().fingerprint256 };
      return socket;
    }
    socket.destroy();
    throw new UntrustedCertificate(
      `The certificate of ${this.address} is not vouched for by a trusted CA ` +
        `(${String(socket.authorizationError)}), so the cloud's key was not sent. Check UNIFI_CLOUD_URL. ` +
        "If a proxy of your own inspects TLS, name its CA's file in NODE_EXTRA_CA_CERTS.",
    );
  }
}
