import { HttpStatus, Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Authenticator } from '../auth/http/authenticator.js';
import { HttpRefusal } from '../auth/http/http-refusal.js';
import { BodyBudget } from './body-budget.js';
import { answerCors } from './cors.js';
import { OriginPolicy } from './origin-policy.js';
import { InFlightRequests, tryElsewhere } from './in-flight-requests.js';

/** What every request passes, in this order, before its body is read. */
@Injectable()
export class RequestHooks implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly origins: OriginPolicy,
    private readonly authenticator: Authenticator,
    private readonly inFlight: InFlightRequests,
    private readonly bodies: BodyBudget,
  ) {}

  onModuleInit(): void {
    const fastify = this.adapterHost.httpAdapter.getInstance<FastifyInstance>();

    fastify.addHook('onRequest', (request, reply, next) => {
      const objection = this.origins.objection(request);
      if (objection !== undefined) next(new HttpRefusal(HttpStatus.FORBIDDEN, objection));
      else if (!answerCors(request, reply)) next();
    });

    fastify.addHook('onRequest', async (request, reply) =>
      this.authenticator.onRequest(request, reply),
    );

    // After authentication, so that strangers cannot use up the limit on concurrent requests.
    // Health probes are not counted.
    fastify.addHook('onRequest', (request, reply, next) => {
      const objection = request.routeOptions.config.public ? undefined : this.inFlight.admit(reply);
      if (objection === undefined) next();
      else next(tryElsewhere(objection));
    });

    fastify.addHook('preParsing', (request, reply, body, next) =>
      next(null, this.bodies.admit(request, reply, body)),
    );
  }
}
