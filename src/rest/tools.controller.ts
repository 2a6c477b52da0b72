import { Body, Controller, Get, Header, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller } from '../auth/http/route.decorators.js';
import { memoizeWeakly } from '../common/memoize-weakly.js';
import type { Listing } from '../tools/tool-request.js';
import { describeApi } from './openapi.js';
import { JSON_TYPE, RestCalls } from './rest-calls.js';

const toolsOf = memoizeWeakly(({ tools }: Listing) => Buffer.from(JSON.stringify({ tools })));
const openApiOf = memoizeWeakly((listing: Listing) =>
  Buffer.from(JSON.stringify(describeApi(listing))),
);

@Controller()
export class ToolsController {
  constructor(private readonly calls: RestCalls) {}

  @Get('tools')
  @Header('content-type', JSON_TYPE)
  async list(@CurrentCaller() caller: Caller): Promise<Buffer> {
    return toolsOf(await this.calls.list(caller));
  }

  @Post('tools/:name')
  call(
    @CurrentCaller() caller: Caller,
    @Param('name') tool: string,
    @Body() args: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.calls.answer(reply, { caller, tool, args: args ?? {} });
  }

  @Get('openapi.json')
  @Header('content-type', JSON_TYPE)
  async openApi(@CurrentCaller() caller: Caller): Promise<Buffer> {
    return openApiOf(await this.calls.list(caller));
  }
}
