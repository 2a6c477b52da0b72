import { Injectable, Logger } from '@nestjs/common';
import { Subject } from 'rxjs';
import { AuditLog } from '../audit/audit-log.js';
import { Journal } from '../changes/journal.js';
import { messageOf, ToolError } from '../common/errors.js';
import type { Fields } from '../common/json.js';
import { AUDIT_MASK, NOT_RECORDED } from '../common/redact.js';
import { schemaOf } from './input-schema.js';
import type { AuditNotes } from './invocation.js';
import type { Reply } from './reply.js';
import type { ToolDefinition } from './tool-definition.js';
import type { CallRequest } from './tool-request.js';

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

/** Of arguments that failed validation, each value is kept up to this many characters. */
const MAX_UNCHECKED_TEXT = 256;
const MAX_UNCHECKED_ARGS = 32;

/** Writes each call's audit entry, before its reply leaves. */
@Injectable()
export class CallAuditor {
  readonly calls = new Subject<FinishedCall>();
  private readonly logger = new Logger(CallAuditor.name);

  constructor(
    private readonly audit: AuditLog,
    private readonly journal: Journal,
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
  async record({ request, startedAt, sent, notes, tool }: CallTrace, reply: Reply): Promise<void> {
    const { applied, ...noted } = notes;
    const success = reply.failure === undefined;
    const event = {
      tool: request.tool.slice(0, 128),
      controller: null,
      clientId: request.caller.clientId,
      subject: request.caller.subject,
      success,
      error: success ? undefined : (reply.value as { error: string }).error,
      latencyMs: notes.deniedBy ? 0 : performance.now() - startedAt,
      secrets: tool?.secrets,
      ...noted,
      args: notes.args ?? unchecked(sent, tool),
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
}

function unrecorded(changeId: string | undefined): ToolError {
  const problem = 'The audit log cannot be written';
  if (changeId === undefined)
    return new ToolError('unavailable', `${problem}, so the call was refused.`);
  const state =
    'The change was sent to the console and is in the journal: do not repeat it, see list_changes.';
  return new ToolError('unavailable', `${problem}. ${state}`, { change_id: changeId });
}

/** Nothing has vouched for these: they may be huge, or hold a secret under a misspelt name. */
function unchecked(sent: Fields = {}, tool: ToolDefinition | undefined): Fields {
  const known = tool && schemaOf(tool.argsClass).properties;
  const entries = Object.entries(sent)
    .slice(0, MAX_UNCHECKED_ARGS)
    .map(([name, value]): [string, unknown] => {
      const key = name.slice(0, MAX_UNCHECKED_TEXT);
      if (known && !Object.hasOwn(known, name)) return [key, AUDIT_MASK];
      const isLong = typeof value === 'string' && value.length > MAX_UNCHECKED_TEXT;
      return [key, isLong || (typeof value === 'object' && value !== null) ? NOT_RECORDED : value];
    });
  return Object.fromEntries(entries);
}
