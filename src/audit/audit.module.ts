import { Global, Module } from '@nestjs/common';
import { Readiness } from '../common/readiness.js';
import { Settings } from '../config/settings.js';
import { AuditIndex } from './audit-index.js';
import { AuditLog } from './audit-log.js';
import { AuditVerifier } from './audit-verifier.js';
import { AuditIndexer } from './search/audit-indexer.js';
import { openSink } from './sinks/open-sink.js';
import { Sink } from './sinks/sink.js';

@Global()
@Module({
  providers: [
    { provide: Sink, inject: [Settings], useFactory: ({ audit }: Settings) => openSink(audit) },
    AuditLog,
    AuditIndexer,
    AuditIndex,
    AuditVerifier,
  ],
  exports: [AuditLog, AuditIndex, AuditVerifier],
})
export class AuditModule {
  constructor(log: AuditLog, readiness: Readiness) {
    readiness.add('audit', () => log.assertWritable());
  }
}
