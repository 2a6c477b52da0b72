import { Controller, Delete, Get, HttpStatus, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../../auth/caller.js';
import { RateLimit } from '../../auth/http/rate-limit.js';
import { HttpRefusal } from '../../auth/http/http-refusal.js';
import { CurrentCaller } from '../../auth/http/route.decorators.js';
import { textOf } from '../../common/json.js';
import { MalformedMessage } from '../../http/parse-message.js';
import { InFlightRequests, tryElsewhere } from '../../http/in-flight-requests.js';
import { HttpResponse } from './http-response.js';
import { McpFactory } from '../mcp-factory.js';
import { ASSUMED_REVISION, type McpClient } from '../protocol.js';
import { Views } from './views.js';

/** Streamable HTTP without sessions: each POST stands alone, and a session id is ignored. */
@Controller('mcp')
export class McpController {
  constructor(
    private readonly factory: McpFactory,
    private readonly views: Views,
    private readonly inFlight: InFlightRequests,
    private readonly rateLimit: RateLimit,
  ) {}

  @Post()
  async post(@CurrentCaller() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    if (request.body === undefined) throw new MalformedMessage('The request has no body.');
    const queryAt = request.url.indexOf('?');
    const response = new HttpResponse(reply);
    const client: McpClient = {
      caller,
      view: queryAt < 0 ? undefined : await this.views.of(caller, request.url.slice(queryAt)),
      revision: textOf(request.headers['mcp-protocol-version']) || ASSUMED_REVISION,
      channel: response,
    };
    const session = this.factory.open(client, `${caller.key} ${request.socket.remoteAddress}`);
    // The guard has counted the first message of a batch.
    const further = session.sizeOf(request.body) - 1;
    if (further > 0) {
      await this.rateLimit.spend(caller, further);
      const busy = this.inFlight.admit(reply, further);
      if (busy !== undefined) throw tryElsewhere(busy);
    }
    const answer = await this.inFlight.attend(reply, (abort) =>
      session.answer(request.body, abort, request.headers),
    );
    response.end(answer);
  }

  @Get()
  stream(): never {
    throw postOnly('This server opens no streams.');
  }

  @Delete()
  endSession(): never {
    throw postOnly('This server keeps no sessions.');
  }
}

function postOnly(reason: string): HttpRefusal {
  return new HttpRefusal(HttpStatus.METHOD_NOT_ALLOWED, `${reason} Use POST.`, { allow: 'POST' });
}
