import { Injectable, Logger } from '@nestjs/common';
import { Subject } from 'rxjs';
import type { RefusalCause } from '../../audit/audit-event.js';
import { AuditLog } from '../../audit/audit-log.js';
import type { Barred } from '../../auth/scope-error.js';
import { Journal } from '../../changes/journal/journal.js';
import { messageOf, ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { Reply } from '../exit/reply.js';
import type { AuditNotes } from '../invocation.js';
import type { CallRequest } from '../tool-request.js';
import { FailedCalls } from './failed-calls.js';
import type { RecordedArgs } from './recorded-args.js';

export interface FinishedCall {
  /** `unknown` for a name outside the caller's scope, so that metrics' labels stay bounded. */
  readonly tool: string;
  readonly module: string | undefined;
  readonly controller: string | null;
  readonly clientId: string | null;
  readonly outcome: 'success' | 'error' | 'refused';
  readonly latencyMs: number;
}

/** One call, as far as it got. */
export interface CallTrace {
  readonly request: CallRequest;
  readonly startedAt: number;
  readonly sent: Fields | undefined;
  readonly notes: AuditNotes;
  tool?: ToolDefinition;
  barred?: Barred;
}

/** Writes each call's audit entry, before its reply leaves. */
@Injectable()
export class CallAuditor {
  readonly calls = new Subject<FinishedCall>();
  private readonly logger = new Logger(CallAuditor.name);
  private readonly failed: FailedCalls;

  constructor(
    private readonly audit: AuditLog,
    private readonly journal: Journal,
    private readonly catalogue: Catalogue,
  ) {
    this.failed = new FailedCalls(catalogue);
  }

  /** False since an entry could not be written. */
  get healthy(): boolean {
    return this.audit.healthy;
  }

  /** Rejects while calls would run unrecorded. */
  assertWritable(): Promise<void> {
    return this.audit.assertWritable();
  }

  /** Throws if the entry cannot be written, so that no result leaves unrecorded. */
  async record(trace: CallTrace, reply: Reply): Promise<void> {
    const { request, startedAt, notes, tool } = trace;
    const { applied, ...noted } = notes;
    const success = reply.failure === undefined;
    // The server wrote these arguments itself, to pass on a user's answer.
    const isOwnCall = request.answer !== undefined;
    const event = {
      tool: request.tool.slice(0, 128),
      controller: null,
      clientId: request.caller.clientId,
      subject: request.caller.subject,
      success,
      error: success ? undefined : (reply.value as { error: string }).error,
      latencyMs: notes.deniedBy ? 0 : performance.now() - startedAt,
      secrets: this.catalogue.find(request.tool)?.secrets,
      refusal: notes.deniedBy === 'scope' ? this.causeOf(trace) : undefined,
      namesNothing: reply.failure === 'not_found' && !notes.deniedBy,
      ...noted,
      ...((success || applied || isOwnCall) && notes.args
        ? { args: notes.args }
        : this.argsOfFailed(trace)),
    };
    const { controller, clientId, latencyMs } = event;
    const failure = notes.deniedBy ? 'refused' : 'error';
    const outcome = success ? 'success' : failure;
    this.calls.next({
      tool: tool?.name ?? 'unknown',
      module: tool?.module,
      controller,
      clientId,
      outcome,
      latencyMs,
    });

    try {
      await this.audit.record(event, { sync: notes.changeId !== undefined });
    } catch (error) {
      // The log has reported its own failure once, which is enough for a disk that is full.
      if (this.healthy) this.logger.error(`An audit entry was not written: ${messageOf(error)}`);
      throw unrecorded(applied ? notes.changeId : undefined);
    }
    // If this fails, recovery writes a second entry, which is better than none.
    if (applied && notes.changeId) await this.journal.markAudited(notes.changeId).catch(() => {});
  }

  private argsOfFailed({ request, sent, notes }: CallTrace): RecordedArgs {
    return this.failed.argsOf(request.tool, notes.args ?? sent ?? {});
  }

  private causeOf({ request, notes, barred }: CallTrace): RefusalCause | undefined {
    const controller = barred?.controller ?? notes.controller ?? null;
    return this.failed.causeOf(request.caller, barred?.tool ?? request.tool, controller);
  }
}

function unrecorded(changeId: string | undefined): ToolError {
  const problem = 'The audit log cannot be written';
  if (changeId === undefined)
    return new ToolError('unavailable', `${problem}, so the call was refused.`);
  const state =
    'The change was sent to the console and is in the journal: do not repeat it, see list_changes.';
  return new ToolError('unavailable', `${problem}. ${state}`, { change_id: changeId });
}
