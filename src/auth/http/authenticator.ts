import { HttpStatus, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ToolError } from '../../common/errors.js';
import type { Caller } from '../caller.js';
import { Credentials } from '../credentials.js';
import { FailedLogins } from './failed-logins.js';
import { ANONYMOUS } from '../local-operator.js';
import { RateLimit } from './rate-limit.js';
import { HttpRefusal } from './http-refusal.js';
import { originOf } from './request-origin.js';

const BEARER = /^bearer[ \t]+(.+)$/i;
const MCP_PATH = /^\/mcp(?:[/?]|$)/;
const DISCOVERY_PATH = /^[^?]*\/\.well-known\//;

/** Decides who an HTTP request comes from. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly credentials: Credentials,
    private readonly failedLogins: FailedLogins,
    private readonly rateLimit: RateLimit,
  ) {}

  /** False while auth is off. */
  get enabled(): boolean {
    return !this.credentials.open;
  }

  /** Fastify's first hook: it runs before the body is read, and for unknown paths too. */
  async onRequest(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    try {
      // Anything but 404 here sends a client that has a good token into an OAuth flow.
      if (request.is404 && DISCOVERY_PATH.test(request.url)) {
        throw new HttpRefusal(HttpStatus.NOT_FOUND, 'Not found.');
      }
      await this.admit(request);
    } catch (error) {
      if (!(error instanceof HttpRefusal)) throw error;
      await reply.code(error.getStatus()).headers(error.headers).send({ error: error.message });
    }
  }

  /** Sets `request.caller` unless the route is public, or throws a `HttpRefusal`. */
  async admit(request: FastifyRequest): Promise<void> {
    if (request.caller !== undefined || request.routeOptions.config.public === true) return;
    let caller: Caller;
    try {
      caller = await this.identify(request);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      throw new HttpRefusal(HttpStatus.SERVICE_UNAVAILABLE, error.message, { 'retry-after': '1' });
    }
    await this.rateLimit.spend(caller);
    request.caller = caller;
  }

  private async identify(request: FastifyRequest): Promise<Caller> {
    if (this.credentials.open && (await this.credentials.stillOpen())) return ANONYMOUS;
    const token = BEARER.exec(request.headers.authorization ?? '')?.[1];
    const caller = token === undefined ? undefined : await this.credentials.identify(token);
    if (caller !== undefined) return caller;
    this.failedLogins.count(request.ip);
    if (token === undefined || token.includes(' ')) {
      const message = 'This server requires authentication. Send "Authorization: Bearer <token>".';
      throw new HttpRefusal(HttpStatus.UNAUTHORIZED, message, this.challenge(request));
    }
    const status = MCP_PATH.test(request.url) ? HttpStatus.UNAUTHORIZED : HttpStatus.FORBIDDEN;
    const challenge = this.challenge(request, 'error="invalid_token"');
    throw new HttpRefusal(status, 'The token is invalid, expired or revoked.', challenge);
  }

  private challenge(request: FastifyRequest, error?: string): Record<string, string> {
    const signIn = this.credentials.oauth?.challenge(originOf(request));
    const parameters = ['realm="mcp-unifi"', error, signIn];
    return { 'www-authenticate': `Bearer ${parameters.filter(Boolean).join(', ')}` };
  }
}
