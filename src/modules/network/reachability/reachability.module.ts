import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { AccessTools } from './access.tools.js';
import { GuardrailsModule } from './guardrails/guardrails.module.js';
import { AccessCheck } from './impact/access-check.js';
import { UplinkCheck } from './impact/uplink-check.js';

@Module({
  imports: [CoreModule, GuardrailsModule],
  providers: [AccessTools, AccessCheck, UplinkCheck],
})
export class ReachabilityModule {}
