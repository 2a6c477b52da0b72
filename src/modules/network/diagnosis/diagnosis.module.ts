import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { DiagnosisTools } from './diagnosis.tools.js';
import { SecurityTools } from './security/security.tools.js';

@Module({ imports: [CoreModule], providers: [DiagnosisTools, SecurityTools] })
export class DiagnosisModule {}
