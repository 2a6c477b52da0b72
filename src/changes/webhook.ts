import { createHmac } from 'node:crypto';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { retry } from 'es-toolkit/function';
import { messageOf } from '../common/errors.js';
import type { Fields } from '../common/json.js';
import { redact } from '../common/redact.js';
import { Settings } from '../config/settings.js';

const TIMEOUT_MS = 10_000;
const RETRIES = 3;
const FIRST_WAIT_MS = 1_000;

/** Tells an outside system about a change, such as one that waits for approval. */
@Injectable()
export class Webhook implements OnModuleDestroy {
  private readonly logger = new Logger(Webhook.name);
  private readonly stopping = new AbortController();

  constructor(private readonly settings: Settings) {}

  /** Does not wait: the change stands whether or not anyone hears of it. */
  announce(change: Fields, event = 'change.pending_approval'): void {
    retry(() => this.deliver(event, change), {
      retries: RETRIES,
      delay: (attempt) => FIRST_WAIT_MS * 2 ** attempt,
      signal: this.stopping.signal,
    }).catch((error: unknown) =>
      this.logger.warn(`The approval webhook failed: ${messageOf(error)}`),
    );
  }

  /** One try, which throws if the receiver does not take it. */
  async deliver(event: string, change: Fields): Promise<void> {
    const { webhook } = this.settings.changes;
    if (webhook) await post(webhook, JSON.stringify(redact({ event, ...change })));
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }
}

async function post({ url, secret }: { url: string; secret: string }, body: string): Promise<void> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'x-mcp-unifi-timestamp': timestamp,
      'x-mcp-unifi-signature': `sha256=${signature}`,
    },
    body,
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
