import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import type { CloudAccount } from '../../config/settings.js';
import { Store } from '../../store/store.js';
import type { Transport } from '../http/transport.js';
import type { CloudGateway, CloudRequest } from './cloud-gateway.js';
import { type Clock, RequestBudget } from './request-budget.js';
import { UsageStore } from './usage-store.js';

/** Ubiquiti's cloud: Site Manager's reads, and the connector to each console. */
@Injectable()
export class Cloud implements OnApplicationShutdown {
  readonly clock: Clock = {
    now: () => Date.now(),
    sleep: (ms, signal) => sleep(Math.max(0, ms), undefined, { signal }).catch(() => undefined),
  };
  private readonly gateways = new Map<string, CloudGateway>();
  private isClosed = false;

  constructor(private readonly store: Store) {}

  /** The parsed body of one of Site Manager's replies. A failure throws `ConsoleError`. */
  async request<T = unknown>(account: CloudAccount, request: CloudRequest): Promise<T> {
    return (await (await this.gatewayTo(account.url)).request(account, request)) as T;
  }

  async connect(target: CloudAccount & { readonly hostId: string }): Promise<Transport> {
    const { CloudConnection } = await import('./cloud-connection.js');
    const budget = new RequestBudget(new UsageStore(this.store, target.hostId), this.clock);
    return new CloudConnection(target, await this.gatewayTo(target.url), budget, this.clock);
  }

  async onApplicationShutdown(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.gateways.values()].map((gateway) => gateway.close()));
  }

  private async gatewayTo(url: string): Promise<CloudGateway> {
    const { CloudGateway } = await import('./cloud-gateway.js');
    if (this.isClosed) throw new ToolError('unavailable', 'The server is shutting down.');
    const gateway = this.gateways.get(url) ?? new CloudGateway(url);
    this.gateways.set(url, gateway);
    return gateway;
  }
}
