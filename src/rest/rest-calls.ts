import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { fieldsIn, textOf } from '../common/json.js';
import { memoizeWeakly } from '../common/memoize-weakly.js';
import { plainError } from '../common/text/plain-error.js';
import { Settings } from '../config/settings.js';
import { STATUS_OF_FAILURE } from '../http/failure-status.js';
import { InFlightRequests } from '../http/in-flight-requests.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';
import type { Reply } from '../tools/exit/reply.js';
import type { CallRequest, Listing, View } from '../tools/tool-request.js';

export const JSON_TYPE = 'application/json; charset=utf-8';

/** With the value `person`, a reply is worded for people rather than models. */
const AUDIENCE_HEADER = 'x-mcp-unifi-audience';

/** The compact listing saves a model's context; a program wants every tool by name. */
const view: View = { listing: 'full' };

const bytesOf = memoizeWeakly((result: Reply) => Buffer.from(result.text));

/** The dispatcher, in the terms of REST. */
@Injectable()
export class RestCalls {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly inFlight: InFlightRequests,
    private readonly settings: Settings,
  ) {}

  list(caller: Caller): Promise<Listing> {
    return this.dispatcher.list({ caller, view });
  }

  async answer(reply: FastifyReply, call: Omit<CallRequest, 'view' | 'abort'>): Promise<void> {
    const forPerson = reply.request.headers[AUDIENCE_HEADER] === 'person';
    const result = await this.inFlight.attend(reply, (abort) =>
      this.dispatcher.call({ ...call, view, abort, forPerson }),
    );
    if (this.settings.simulated) void reply.header('x-simulated', 'true');
    void reply
      .code(result.failure ? STATUS_OF_FAILURE[result.failure] : 200)
      .type(result.picture ? 'image/jpeg' : JSON_TYPE)
      .send(
        result.picture?.jpeg ??
          (forPerson && result.failure ? inPlainWords(result) : bytesOf(result)),
      );
  }
}

function inPlainWords({ value }: Reply): string {
  const envelope = fieldsIn(value);
  return JSON.stringify({ ...envelope, error: plainError(textOf(envelope.error)) });
}
