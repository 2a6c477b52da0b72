import { Module } from '@nestjs/common';
import { Guardrails } from './guardrails.js';
import { GuardrailsFile } from './guardrails-file.js';

@Module({ providers: [GuardrailsFile, Guardrails], exports: [Guardrails] })
export class GuardrailsModule {}
