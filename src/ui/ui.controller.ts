import { Controller, Get, Param, Redirect, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Authenticator } from '../auth/http/authenticator.js';
import { Public } from '../auth/http/route.decorators.js';
import { PAGE_HEADERS } from './page-files.js';

/** An asset's name holds the hash of its content. */
const FOREVER = { immutable: true, maxAge: '1y' };

/** The operator page's files. They hold no data: the page asks the REST routes for that. */
@Controller()
export class UiController {
  constructor(private readonly authenticator: Authenticator) {}

  /** Relative, as all of the page's links are, so that a proxy may add a path prefix. */
  @Public()
  @Get('ui')
  @Redirect('ui/')
  enter(): void {}

  /** Trying a route without a token would tell the same, but count as a failed login. */
  @Public()
  @Get('ui/authentication')
  authentication(): { required: boolean } {
    return { required: this.authenticator.enabled };
  }

  @Public()
  @Get('ui/*')
  file(@Param('*') path: string, @Res() reply: FastifyReply): void {
    const caching = path.startsWith('assets/') ? FOREVER : {};
    void reply.headers(PAGE_HEADERS).sendFile(path || 'index.html', caching);
  }
}
