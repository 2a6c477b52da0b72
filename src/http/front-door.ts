import { HttpStatus, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Authenticator } from '../auth/authenticator.js';
import { Refusal } from '../auth/refusal.js';
import { BodyBudget } from './body-budget.js';
import { answerCors } from './cors.js';
import { OriginPolicy } from './origin-policy.js';
import { Traffic, tryElsewhere } from './traffic.js';

/** What every request passes, in this order, before its body is read. */
@Injectable()
export class FrontDoor implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly origins: OriginPolicy,
    private readonly authenticator: Authenticator,
    private readonly traffic: Traffic,
    private readonly bodies: BodyBudget,
  ) {}

  onModuleInit(): void {
    const fastify = this.adapterHost.httpAdapter.getInstance<FastifyInstance>();

    fastify.addHook('onRequest', (request, reply, next) => {
      const objection = this.origins.objection(request);
      if (objection !== undefined) next(new Refusal(HttpStatus.FORBIDDEN, objection));
      else if (!answerCors(request, reply)) next();
    });

    fastify.addHook('onRequest', async (request, reply) =>
      this.authenticator.onRequest(request, reply),
    );

    // After authentication, so that strangers cannot use up the places. Probes need none.
    fastify.addHook('onRequest', (request, reply, next) => {
      const objection = request.routeOptions.config.public ? undefined : this.traffic.admit(reply);
      if (objection === undefined) next();
      else next(tryElsewhere(objection));
    });

    fastify.addHook('preParsing', (request, reply, body, next) =>
      next(null, this.bodies.admit(request, reply, body)),
    );
  }
}
