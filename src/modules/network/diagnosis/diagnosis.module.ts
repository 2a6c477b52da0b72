import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { GuardrailsModule } from '../reachability/guardrails/guardrails.module.js';
import { DiagnosisTools } from './diagnosis.tools.js';
import { SecurityTools } from './security/security.tools.js';

@Module({ imports: [CoreModule, GuardrailsModule], providers: [DiagnosisTools, SecurityTools] })
export class DiagnosisModule {}
