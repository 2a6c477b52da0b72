import { setTimeout as sleep } from 'node:timers/promises';
import type { Encoded, RequestHead } from '../responder.js';
import { Answer } from '../simulated-app.js';
import type { CloudConsole } from './cloud-console.js';
import { cloudError } from './errors.js';

const REQUESTS_PER_MINUTE = 100;
const MINUTE_MS = 60_000;
const MAX_REPLY_BYTES = 10 * 2 ** 20;
const TIMEOUT_MS = 25_000;

export interface ConnectorOptions {
  /** The clock of the rate limit, in milliseconds. */
  readonly now?: () => number;
  /** How long a console has to answer before the cloud says 408. 25 seconds by default. */
  readonly timeoutMs?: number;
}

/** The host id and the console's own path, if this is one of the connector's. */
export function connectorTarget(url: string): { id: string; url: string } | undefined {
  const [, id, rest = ''] = /^\/v1\/connector\/consoles\/([^/?]+)(\/.*)$/.exec(url) ?? [];
  if (id === undefined) return undefined;
  const lacksPrefix = /^\/(network|protect|access)\//.test(rest);
  return { id: id.replace(/%3A/i, ':'), url: lacksPrefix ? `/proxy${rest}` : rest };
}

/** Relays requests to consoles, within the limits of Ubiquiti's connector. Throws a `Refusal`. */
export class Connector {
  constructor(private readonly options: ConnectorOptions) {}

  async relay(target: CloudConsole, head: RequestHead, sent: unknown): Promise<Encoded> {
    this.count(target);
    if (!/^\/proxy\/(?!access\/)/.test(head.url ?? '')) throw cloudError(403);
    const answered = new AbortController();
    const { timeoutMs = TIMEOUT_MS } = this.options;
    const late = sleep(timeoutMs, undefined, { ref: false, signal: answered.signal });
    // A console that is merely slow goes on, so a write can land after its 408.
    const answer = await Promise.race([
      late,
      ask(target, head, sent).then((got) => got ?? late),
    ]).finally(() => answered.abort());
    if (!answer) throw cloudError(408);
    // Ubiquiti names the limit, but not the status of a reply that is over it.
    if (answer.body.length > MAX_REPLY_BYTES) throw cloudError(502);
    return answer;
  }

  private count(target: CloudConsole): void {
    const now = (this.options.now ?? Date.now)();
    const recent = target.recentRequests.filter((at) => at > now - MINUTE_MS);
    if (recent.length < REQUESTS_PER_MINUTE) return void (target.recentRequests = [...recent, now]);
    const seconds = ((recent[0] ?? now) + MINUTE_MS - now) / 1000;
    throw cloudError(429, 'rate_limit', `rate limit exceeded, retry after ${seconds}s`, {
      'retry-after': String(Math.ceil(seconds)),
    });
  }
}

/** Undefined if the console never answers. */
async function ask(
  target: CloudConsole,
  head: RequestHead,
  sent: unknown,
): Promise<Encoded | undefined> {
  if (!target.online) return undefined;
  const { answer, fault } = await target.simulator.handle({ ...head, isRelayed: true }, sent);
  if (fault.dropConnection || fault.cutOff) throw cloudError(502);
  if (!answer) return undefined;
  return new Answer(answer.status, answer.body, { ...answer.headers, ...fault.headers }) as Encoded;
}
