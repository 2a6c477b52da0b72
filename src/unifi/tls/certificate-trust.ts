import { X509Certificate } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import { Logger } from '@nestjs/common';
import { within } from '../../common/async/deadline.js';
import { messageOf } from '../../common/errors.js';
import { type Address, formatAddress } from '../../config/address.js';
import type { ControllerSettings } from '../../config/settings.js';
import type { Pin, PinStore } from './pin-store.js';

const STORE_WAIT_MS = 2_000;

export type TrustPolicy = Pick<ControllerSettings, 'verifySsl' | 'pinnedCertificate'>;

export interface AcceptedCertificate {
  readonly trust: Pin['trust'] | 'unchecked';
  /** SHA-256. */
  readonly fingerprint: string;
}

export class UntrustedCertificate extends Error {}

/** Judges what one address presents: a configured pin, else a trusted CA, else the first seen. */
export class CertificateTrust {
  private readonly logger = new Logger(CertificateTrust.name);
  private readonly label: string;
  private remembered: Pin | undefined;

  constructor(
    private readonly address: Required<Address>,
    private readonly policy: TrustPolicy,
    private readonly pins: PinStore,
  ) {
    this.label = formatAddress(address);
  }

  async judge(socket: TLSSocket): Promise<AcceptedCertificate> {
    const fingerprint = socket.getPeerCertificate().fingerprint256;
    const { verifySsl, pinnedCertificate } = this.policy;
    if (verifySsl === false) return { trust: 'unchecked', fingerprint };
    if (pinnedCertificate) {
      if (new X509Certificate(pinnedCertificate).fingerprint256 === fingerprint) {
        return this.remember({ trust: 'pinned', fingerprint });
      }
      throw this.refusal('differs from the configured pin', fingerprint, ' --out FILE --force');
    }
    if (socket.authorized) return this.remember({ trust: 'ca', fingerprint });

    const pin = await this.recall(fingerprint);
    const problem = `is not vouched for by a trusted CA (${String(socket.authorizationError)})`;
    if (pin?.trust === 'ca') throw this.refusal(`${problem}, as it was before`, fingerprint);
    if (!pin || (verifySsl && pin.trust === 'first_use')) {
      throw this.refusal(`${problem}, which UNIFI_VERIFY_SSL=true demands`, fingerprint);
    }
    if (pin.fingerprint === fingerprint) return pin;
    throw this.refusal('has changed since it was pinned', fingerprint);
  }

  /** The certificate is good whether or not the store takes note; the next connection tries again. */
  private async remember(pin: Pin): Promise<Pin> {
    if (this.remembered?.trust === pin.trust && this.remembered.fingerprint === pin.fingerprint) {
      return pin;
    }
    try {
      await within(STORE_WAIT_MS, 'The database', this.pins.replace(this.label, pin));
      this.remembered = pin;
    } catch (error) {
      this.logger.warn(`Could not store the certificate of ${this.label}: ${messageOf(error)}`);
    }
    return pin;
  }

  /** Asks the store each time, so that a new pin holds without a restart. */
  private async recall(fingerprint: string): Promise<Pin | undefined> {
    const read = async (): Promise<Pin | undefined> =>
      (await this.pins.find(this.label)) ?? this.pinOnFirstUse(fingerprint);
    try {
      this.remembered = await within(STORE_WAIT_MS, 'The database', read());
    } catch (error) {
      if (!this.remembered) {
        throw new Error(`its pin cannot be read from the store: ${messageOf(error)}`, {
          cause: error,
        });
      }
    }
    return this.remembered;
  }

  private async pinOnFirstUse(fingerprint: string): Promise<Pin | undefined> {
    if (this.policy.verifySsl) return undefined;
    const pin = await this.pins.addIfAbsent(this.label, { trust: 'first_use', fingerprint });
    this.logger.log(`Pinned ${this.label} on first use, with SHA-256 ${pin?.fingerprint}.`);
    return pin;
  }

  private refusal(problem: string, fingerprint: string, flags = ''): UntrustedCertificate {
    const { host, port } = this.address;
    return new UntrustedCertificate(
      `The certificate of ${this.label} ${problem}, so no credential was sent. ` +
        `Its SHA-256 is ${fingerprint}. If that is the console's own, as after a firmware update, ` +
        `run: mcp-unifi pin-cert ${host} --port ${port}${flags}`,
    );
  }
}
