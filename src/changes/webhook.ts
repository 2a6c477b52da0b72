import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Fields } from '../common/json.js';
import { redact } from '../common/redact.js';
import { Settings } from '../config/settings.js';

const TIMEOUT_MS = 10_000;

/** Tells an outside system about a change. Call it from due work, which tries again if it fails. */
@Injectable()
export class Webhook {
  constructor(private readonly settings: Settings) {}

  /** One try, which throws if the receiver does not take it. */
  async deliver(event: string, change: Fields): Promise<void> {
    const { webhook } = this.settings.changes;
    if (webhook) await post(webhook, JSON.stringify(redact({ event, ...change })));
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
