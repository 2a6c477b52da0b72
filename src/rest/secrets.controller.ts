import { Controller, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller } from '../auth/http/route.decorators.js';
import { RestCalls } from './rest-calls.js';

/** Who may collect is the tool's rule, so that a refusal is audited like any other. */
@Controller('changes')
export class SecretsController {
  constructor(private readonly calls: RestCalls) {}

  @Post(':id/collect')
  collect(
    @CurrentCaller() caller: Caller,
    @Param('id') change_id: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const call = { caller, tool: 'collect_secrets', args: { change_id }, unlisted: true };
    return this.calls.answer(reply.header('cache-control', 'no-store'), call);
  }
}
