import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import type { AuditEvent } from '../audit/audit-event.js';
import { AuditLog } from '../audit/audit-log.js';
import { messageOf } from '../common/errors.js';
import { Journal, type JournalEntry } from './journal/journal.js';
import type { Outcome } from './outcome.js';

type Write = Pick<AuditEvent, 'tool' | 'tools' | 'controller' | 'args'>;

/** Audits a write that no call is waiting for, under the name of whoever asked for it. */
@Injectable()
export class UnattendedAudit {
  /** Each entry, so that the metrics count these writes with the calls. */
  readonly writes = new Subject<Write & Pick<AuditEvent, 'success' | 'latencyMs'>>();

  constructor(
    private readonly audit: AuditLog,
    private readonly journal: Journal,
  ) {}

  /** `cause` is the change that the write follows from. */
  async record(
    cause: JournalEntry,
    write: Write,
    outcome: Outcome,
    startedAt: number,
  ): Promise<void> {
    const { applied, ...facts } = outcome.facts;
    const end =
      'error' in outcome
        ? { success: false, error: messageOf(outcome.error) }
        : { success: true, result: outcome.result };
    const event = {
      ...write,
      clientId: cause.client_id,
      subject: cause.subject ?? undefined,
      operationId: cause.event_id,
      latencyMs: performance.now() - startedAt,
      ...end,
      ...facts,
    };
    this.writes.next(event);
    await this.audit.record(event, { sync: true });
    if (applied && facts.changeId) await this.journal.markAudited(facts.changeId);
  }
}
