import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
// The package's index would load Fastify, which stdio has no use for.
import { RouteConfig } from '@nestjs/platform-fastify/decorators/route-config.decorator.js';
import type { FastifyRequest } from 'fastify';
import type { Caller } from '../caller.js';
import type { Role } from '../parse-grants.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Set by `@Public()`, or by hand on a route that is added to Fastify directly. */
    public?: boolean;
  }
  interface FastifyRequest {
    /** Set by `Authenticator` on every route that is not public. */
    caller?: Caller;
  }
}

/** Opens one route to callers without a token. The hook and the guard read the same mark. */
export function Public(): MethodDecorator {
  return RouteConfig({ public: true });
}

/** Limits a route, or all routes of a controller, to callers that hold the role. */
export const RequiresRole = Reflector.createDecorator<Role>();

export const CurrentCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().caller,
);
