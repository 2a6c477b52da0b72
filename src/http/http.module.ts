import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { BodyBudget } from './body-budget.js';
import { ErrorFilter } from './error.filter.js';
import { FrontDoor } from './front-door.js';
import { HealthController } from './health.controller.js';
import { OriginPolicy } from './origin-policy.js';
import { Traffic } from './traffic.js';

/** What all routes share: admission, errors and the probes. */
@Module({
  controllers: [HealthController],
  providers: [
    BodyBudget,
    FrontDoor,
    OriginPolicy,
    Traffic,
    { provide: APP_FILTER, useClass: ErrorFilter },
  ],
  exports: [Traffic],
})
export class HttpModule {}
