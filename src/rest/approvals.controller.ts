import { Body, Controller, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller } from '../auth/http/route.decorators.js';
import { MAX_ENTRIES } from '../changes/journal/change-history.js';
import { ToolError } from '../common/errors.js';
import { isFields } from '../common/json.js';
import type { CallRequest } from '../tools/tool-request.js';
import { RestCalls } from './rest-calls.js';

/** Who may decide is the tools' rule, so that a refusal is audited like any other. */
@Controller('approvals')
export class ApprovalsController {
  constructor(private readonly calls: RestCalls) {}

  @Get()
  list(@CurrentCaller() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    // A limit of its own lifts the cap on a list's size, which is there for models.
    const args = { limit: MAX_ENTRIES };
    return this.calls.answer(reply, { caller, tool: 'list_approvals', args, unlisted: true });
  }

  @Post(':id/approve')
  approve(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.calls.answer(reply, decision(caller, 'approve_change', id, body));
  }

  @Post(':id/reject')
  reject(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.calls.answer(reply, decision(caller, 'reject_change', id, body));
  }
}

function decision(caller: Caller, tool: string, id: string, body: unknown = {}): CallRequest {
  if (!isFields(body)) throw new ToolError('invalid', 'The body must be a JSON object or empty.');
  return { caller, tool, args: { ...body, change_id: id }, unlisted: true };
}
