import type { Pool } from 'undici';
import type { CloudAccount } from '../../config/settings.js';
import { Endpoint, openPool } from '../http/endpoint.js';
import type { WireRequest } from '../http/exchange.js';
import { readReply } from '../http/reply.js';
import { retryRead } from '../http/retry.js';
import { CloudDialer } from './cloud-dialer.js';
import { cloudError, cloudErrorIn, SITE_MANAGER_ADVICE, WIRE_ADVICE } from './cloud-errors.js';

/** Opened only as needed. An offline console holds its share of them for 25 seconds. */
const CONNECTIONS = 512;
const CONNECTIONS_PER_CONSOLE = 12;
/** Above the 25 seconds after which the cloud gives up, so that its clearer error comes first. */
export const CLOUD_TIMEOUT_MS = 30_000;

/** A request that only reads, to Site Manager. */
export interface CloudRequest {
  readonly method?: 'GET' | 'POST';
  /** Such as `/v1/hosts?pageSize=200`. */
  readonly path: string;
  readonly body?: unknown;
  readonly timeoutMs?: number;
}

export type Envelope = Pick<WireRequest, 'prefix' | 'headers' | 'advice'>;

/** The connections to one cloud URL, which Site Manager and all consoles share. */
export class CloudGateway {
  /** The path of the URL, if it has one. */
  private readonly prefix: string;
  private readonly dialer: CloudDialer;
  private readonly pool: Pool;
  private readonly siteManager: Endpoint;

  constructor(url: string) {
    const { origin, pathname } = new URL(url);
    this.prefix = pathname.replace(/\/$/, '');
    this.dialer = new CloudDialer(origin);
    this.pool = openPool(origin, CONNECTIONS, () => this.dialer.dial());
    this.siteManager = this.newEndpoint();
  }

  /** A queue of its own, so that a slow console holds up no other. */
  newEndpoint(): Endpoint {
    return new Endpoint(this.dialer, { pool: this.pool, connections: CONNECTIONS_PER_CONSOLE });
  }

  /** What all requests with this key have in common, for the paths below `root`. */
  envelope(apiKey: string, root = ''): Envelope {
    return { prefix: this.prefix + root, headers: { 'x-api-key': apiKey }, advice: WIRE_ADVICE };
  }

  request({ apiKey }: CloudAccount, given: CloudRequest): Promise<unknown> {
    const { method = 'GET', path, body, timeoutMs = CLOUD_TIMEOUT_MS } = given;
    const deadline = performance.now() + timeoutMs;
    const request = { ...this.envelope(apiKey), method, path, body, write: false, deadline };
    return retryRead(async () => {
      const reply = await this.siteManager.exchange(request);
      if (reply.status < 400) return readReply(request, reply, { app: 'os' });
      throw cloudError(
        request,
        reply,
        cloudErrorIn(reply) ?? {},
        SITE_MANAGER_ADVICE[reply.status],
      );
    }, deadline);
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
