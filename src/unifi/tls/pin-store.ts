import { Injectable } from '@nestjs/common';
import type { CertificatePinsTable } from '../../store/schema.js';
import { Store } from '../../store/store.js';

export type Pin = Pick<CertificatePinsTable, 'trust' | 'fingerprint'>;

/** How each `host:port` came to be trusted, shared by every process and replica. */
@Injectable()
export class PinStore {
  constructor(private readonly store: Store) {}

  find(address: string): Promise<Pin | undefined> {
    return this.store.db
      .selectFrom('certificate_pins')
      .select(['trust', 'fingerprint'])
      .where('address', '=', address)
      .executeTakeFirst();
  }

  /** Resolves to the pin that holds, which is another if someone else came first. */
  async addIfAbsent(address: string, pin: Pin): Promise<Pin | undefined> {
    await this.store.db
      .insertInto('certificate_pins')
      .values({ address, ...pin })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return this.find(address);
  }

  async replace(address: string, pin: Pin): Promise<void> {
    await this.store.db
      .insertInto('certificate_pins')
      .values({ address, ...pin })
      .onConflict((conflict) => conflict.column('address').doUpdateSet(pin))
      .execute();
  }
}
