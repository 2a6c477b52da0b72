import { type CanActivate, type ExecutionContext, HttpStatus, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { Authenticator } from './authenticator.js';
import { holdsRole, type Role } from '../grants.js';
import { HttpRefusal } from './http-refusal.js';
import { RequiresRole } from './route.decorators.js';

/** Closes every route that is not marked public, whether or not the early hook has run. */
@Injectable()
export class AuthGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    await this.authenticator.admit(request);
    const targets = [context.getHandler(), context.getClass()];
    const role: Role | undefined = this.reflector.getAllAndOverride(RequiresRole, targets);
    if (role === undefined || (request.caller && holdsRole(request.caller, role))) return true;
    throw new HttpRefusal(HttpStatus.FORBIDDEN, `This needs a token with the '${role}' grant.`);
  }
}
