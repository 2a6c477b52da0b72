import { Controller, Get, NotFoundException, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Fields } from '../../common/json.js';
import { Credentials } from '../credentials.js';
import { originOf } from '../http/request-origin.js';
import { Public } from '../http/route.decorators.js';

/** Tells MCP clients where to sign in. */
@Controller('.well-known/oauth-protected-resource')
export class MetadataController {
  constructor(private readonly credentials: Credentials) {}

  @Public()
  @Get(['', 'mcp'])
  metadata(@Req() request: FastifyRequest): Fields {
    const { oauth } = this.credentials;
    if (oauth === undefined) throw new NotFoundException('Not found.');
    return oauth.metadata(originOf(request));
  }
}
