import { Module } from '@nestjs/common';
import { CoreModule, Describes } from '../core/index.js';
import { AccessTools } from './access.tools.js';
import { lockoutCheck } from './lockout.js';

@Describes([lockoutCheck])
class PlanChecks {}

@Module({ imports: [CoreModule], providers: [AccessTools, PlanChecks] })
export class ReachabilityModule {}
