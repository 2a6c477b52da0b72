import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { AccessTools } from './access.tools.js';
import { GuardrailsModule } from './guardrails/guardrails.module.js';
import { AccessCheck } from './impact/access-check.js';

@Module({ imports: [CoreModule, GuardrailsModule], providers: [AccessTools, AccessCheck] })
export class ReachabilityModule {}
