import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller } from '../auth/http/route.decorators.js';
import { RestCalls } from './rest-calls.js';

/** The tool holds the caller to its scope, and checks the query. */
@Controller('changes')
export class ChangesController {
  constructor(private readonly calls: RestCalls) {}

  @Get()
  list(
    @CurrentCaller() caller: Caller,
    @Query() query: object,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const args = { ...query };
    return this.calls.answer(reply, { caller, tool: 'browse_changes', args, unlisted: true });
  }

  @Get(':id')
  show(
    @CurrentCaller() caller: Caller,
    @Param('id') change_id: string,
    @Query() query: object,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.list(caller, { ...query, change_id }, reply);
  }
}
