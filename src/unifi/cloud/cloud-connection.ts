import { clamp } from 'es-toolkit/math';
import { ToolError } from '../../common/errors.js';
import { AbandonedError, ConsoleError, type Route } from '../console.js';
import type { Endpoint } from '../http/endpoint.js';
import { describeRequest, type WireReply, type WireRequest } from '../http/exchange.js';
import { observed } from '../http/observed-calls.js';
import { readReply } from '../http/reply.js';
import { retryAfterMs, retryRead } from '../http/retry.js';
import { isMetered, Throttle } from '../http/throttle.js';
import { type Answer, type Call, ROOTS, type Transport } from '../http/transport.js';
import { cloudError, cloudErrorIn, CONNECTOR_ADVICE, KEY, TOO_LARGE } from './cloud-errors.js';
import { CLOUD_TIMEOUT_MS, type CloudGateway, type Envelope } from './cloud-gateway.js';
import type { Clock, RequestBudget } from './request-budget.js';
import { LONGEST_PAUSE_MS } from './turns.js';
import { notThroughCloud } from './unsupported.js';
import { abandonSignal, latestTurn } from './wait-limit.js';

const PAUSE_MS = { least: 1_000, usual: 10_000, most: LONGEST_PAUSE_MS };

/** For the errors of an application, which the connector passes on. */
const APP_ADVICE = {
  401: `The application refused ${KEY}. Give the key this application's scope.`,
  403: `The role of the account that owns ${KEY} is too low for this on the console.`,
};

/** Ubiquiti does not say which status a reply over 10 MB gets, so these name that cause too. */
const LOST_REPLY = `The cloud lost the console, or the reply was too large. ${TOO_LARGE} Otherwise try again later.`;

interface Target {
  readonly hostId: string;
  readonly apiKey: string;
}

/** Sends one console's calls through Ubiquiti's cloud connector, within its rate limit. */
export class CloudConnection implements Transport {
  readonly main: Endpoint;
  private readonly envelope: Envelope;
  private readonly protectThrottle = new Throttle();

  constructor(
    target: Target,
    gateway: CloudGateway,
    private readonly budget: RequestBudget,
    private readonly clock: Clock,
  ) {
    this.main = gateway.newEndpoint();
    // Clients that ran against the real cloud send the id's colon as it is.
    const id = encodeURIComponent(target.hostId).replaceAll('%3A', ':');
    this.envelope = gateway.envelope(target.apiKey, `/v1/connector/consoles/${id}`);
  }

  async perform(call: Call): Promise<Answer> {
    const { app, write } = call;
    if (app === 'os' || app === 'access') throw notThroughCloud(app);
    const now = this.clock.now();
    const latest = latestTurn(call, now);
    const once = (): Promise<Answer> => this.send(call, latest);
    const deadline = performance.now() + latest - now;
    return observed(call, write ? once() : retryRead(once, deadline));
  }

  follow(): Promise<void> {
    return Promise.reject(notThroughCloud('socket'));
  }

  route(): Promise<Route> {
    return Promise.resolve({ viaCloud: true });
  }

  /** The pool is shared, and stays open. */
  async close(): Promise<void> {
    this.budget.close();
  }

  /** The cloud relays nothing that it answers with 429, so even a write may take another turn. */
  private async send(call: Call, latest: number): Promise<Answer> {
    const askedAt = this.clock.now();
    for (;;) {
      const abandoned = abandonSignal(call);
      const waitMs = await this.budget.take(
        { priority: call.priority ?? 'caller', latest },
        abandoned,
      );
      const request = this.requestFor(call);
      if (abandoned?.aborted)
        throw new AbandonedError(
          `${describeRequest(request)} was not sent: the call was cancelled.`,
        );
      if (waitMs > 0) throw noTurn(request, waitMs);
      call.beforeSend?.(this.clock.now() - askedAt);
      const reply = await this.exchange(call, request);
      const refusal = cloudErrorIn(reply);
      if (!refusal) return answerIn(reply, request, call);
      if (reply.status !== 429) {
        throw cloudError(request, reply, refusal, CONNECTOR_ADVICE[reply.status] ?? LOST_REPLY);
      }
      const askedMs = retryAfterMs(reply.headers) ?? PAUSE_MS.usual;
      this.budget.pause(clamp(askedMs, PAUSE_MS.least, PAUSE_MS.most));
    }
  }

  private requestFor({ app, method, path, body, write = false, timeoutMs }: Call): WireRequest {
    const deadline = performance.now() + (timeoutMs ?? CLOUD_TIMEOUT_MS);
    return { ...this.envelope, method, path: ROOTS[app] + path, body, write, deadline };
  }

  private async exchange(call: Call, request: WireRequest): Promise<WireReply> {
    const exchange = (): Promise<WireReply> => this.main.exchange(request);
    return isMetered(call) ? this.protectThrottle.send(request, exchange) : exchange();
  }
}

function answerIn(reply: WireReply, request: WireRequest, { app, raw }: Call): Answer {
  const body = readReply(request, reply, { app, raw, advice: APP_ADVICE });
  return { body, bytes: reply.body.length };
}

function noTurn(request: WireRequest, retryInMs: number): ToolError {
  if (retryInMs === Infinity) return new ToolError('unavailable', 'The server is shutting down.');
  return new ConsoleError(
    `${describeRequest(request)} was not sent: Ubiquiti's cloud allows each console 100 requests ` +
      `a minute, and this console's are used up. Try again in ${Math.ceil(retryInMs / 1000)} s.`,
    { retryInMs },
  );
}
