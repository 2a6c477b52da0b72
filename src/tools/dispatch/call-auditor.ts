import { Injectable, Logger } from '@nestjs/common';
import { Subject } from 'rxjs';
import { SET_TOOL } from '../../audit/audit-event.js';
import { AuditLog } from '../../audit/audit-log.js';
import { Journal } from '../../changes/journal/journal.js';
import type { SetArgs } from '../../changes/sets/calls.js';
import { messageOf, ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { schemaOf } from '../args/input-schema.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import type { Reply } from '../exit/reply.js';
import type { AuditNotes } from '../invocation.js';
import type { CallRequest } from '../tool-request.js';
import { failedCallArgs } from './recorded-args.js';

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
}

/** Writes each call's audit entry, before its reply leaves. */
@Injectable()
export class CallAuditor {
  readonly calls = new Subject<FinishedCall>();
  private readonly logger = new Logger(CallAuditor.name);

  constructor(
    private readonly audit: AuditLog,
    private readonly journal: Journal,
    private readonly catalogue: Catalogue,
  ) {}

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
      ...noted,
      args: (success || applied || isOwnCall) && notes.args ? notes.args : this.argsOfFailed(trace),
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

  private argsOfFailed({ request, sent, notes }: CallTrace): Fields {
    const args = notes.args ?? sent ?? {};
    const kept = this.keptOf(request.tool, args);
    if (request.tool !== SET_TOOL || !notes.tools) return kept;
    // The set's own shape has been validated, and each call is kept as if it had come alone.
    const changes = (args as SetArgs).changes.map(({ tool, arguments: own }) => ({
      tool,
      arguments: this.keptOf(tool, own),
    }));
    return { ...kept, changes };
  }

  private keptOf(name: string, args: Fields): Fields {
    // Also a tool outside the caller's scope: the log is for the operator.
    const tool = this.catalogue.find(name);
    return failedCallArgs(args, tool && schemaOf(tool.argsClass));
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
