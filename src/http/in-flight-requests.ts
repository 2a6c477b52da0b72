import { HttpStatus, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { holdsRole } from '../auth/grants.js';
import { HttpRefusal } from '../auth/http/http-refusal.js';
import { Readiness } from '../common/readiness.js';
import { Shares } from '../common/async/shares.js';
import {
  MAX_CONCURRENT_REQUESTS,
  MAX_OPERATOR_REQUESTS,
  OVER_SHARE,
  TOO_MANY_REQUESTS,
} from './limits.js';
import { PendingWork, settled } from './pending-work.js';

const SHUTTING_DOWN = 'The server is shutting down.';
const OPERATOR_ROUTE = /^\/(approvals|tokens|audit|metrics|status)(\/|$)/;

/** A refusal that another replica, or this one a moment later, would not give. */
export function tryElsewhere(reason: string): HttpRefusal {
  const headers = { 'retry-after': '1', connection: 'close' };
  return new HttpRefusal(HttpStatus.SERVICE_UNAVAILABLE, reason, headers);
}

/** The requests in flight: how many there may be, and waiting for them at shutdown. */
@Injectable()
export class InFlightRequests {
  private readonly clients = new Shares(MAX_CONCURRENT_REQUESTS);
  private readonly operators = new Shares(MAX_OPERATOR_REQUESTS);
  private readonly requests = new PendingWork();
  /** Counted apart, because a change runs to its end even when its client has left. */
  private readonly calls = new PendingWork();
  private draining = false;

  constructor(readiness: Readiness) {
    readiness.add('listener', () => {
      if (this.draining) throw new Error(SHUTTING_DOWN);
    });
  }

  /** Counts the request in, or says why it cannot be served now. */
  admit(reply: FastifyReply, count = 1): string | undefined {
    if (this.draining) return SHUTTING_DOWN;
    const places = isOperating(reply.request) ? this.operators : this.clients;
    const client = reply.request.caller?.key ?? '';
    if (!places.hasRoom(client, count))
      return places.heldBy(client) > 0 ? OVER_SHARE : TOO_MANY_REQUESTS;
    if (reply.raw.destroyed) return 'The connection is closed.';
    const end = this.requests.begin(count);
    places.take(client, count);
    reply.raw.on('close', () => {
      places.take(client, -count);
      end();
    });
    return undefined;
  }

  /** Runs a call, and aborts its signal if the client goes away first. */
  attend<T>(reply: FastifyReply, call: (abort: AbortController) => Promise<T>): Promise<T> {
    const abort = new AbortController();
    const { raw } = reply;
    if (raw.destroyed) abort.abort();
    raw.on('close', () => {
      if (!raw.writableEnded) abort.abort();
    });
    return this.calls.track(call(abort));
  }

  async drain(): Promise<void> {
    this.draining = true;
    await settled(this.requests, this.calls);
  }
}

/** An operator must get through to revoke the token of a client that floods the server. */
function isOperating({ caller, routeOptions }: FastifyRequest): boolean {
  if (!caller || !OPERATOR_ROUTE.test(routeOptions.url ?? '')) return false;
  return holdsRole(caller, 'admin') || holdsRole(caller, 'approve');
}
