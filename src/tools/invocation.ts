import type { AuditEvent } from '../audit/audit-event.js';
import type { Caller } from '../auth/caller.js';
import type { Fields } from '../common/json.js';
import type { ReportProgress } from '../common/async/progress.js';
import type { AskedPeriod } from './args/period.js';
import type { ToolDefinition } from './catalogue/tool-definition.js';
import type { CallRequest } from './tool-request.js';

/** Stands for every controller in the caller's scope, on list tools. */
export const ALL_CONTROLLERS = '*';

const NEVER_ABORTED = new AbortController().signal;
const everyRow = (): boolean => true;

/** What the layers below learn about a call that belongs in its audit entry. */
export type AuditNotes = { -readonly [Key in keyof AuditEvent]?: AuditEvent[Key] } & {
  /** The call reached the console, so the journal waits to hear that the entry is written. */
  applied?: boolean;
};

/** A call that has passed the scope check. */
export class Invocation {
  readonly now = new Date();
  /** For a host tool with `from` and `to`. */
  period?: AskedPeriod;
  /** For a host list that pages itself: whether a row meets the call's `search`, `where` and period. */
  matches: (row: unknown) => boolean = everyRow;
  /** For a host read: the reply only says that the caller's last one still holds, so it is not audited. */
  isRepeat = false;
  private combinedSignal?: AbortSignal;

  constructor(
    readonly request: CallRequest,
    readonly tool: ToolDefinition,
    /** A real name, `*`, or null for a host tool. */
    readonly controller: string | null,
    readonly sent: Fields | undefined,
    readonly audit: AuditNotes,
  ) {}

  get caller(): Caller {
    return this.request.caller;
  }

  get signal(): AbortSignal {
    return this.combinedSignal ?? this.request.abort?.signal ?? NEVER_ABORTED;
  }

  get progress(): ReportProgress | undefined {
    return this.request.progress;
  }

  /** Adds a second cause for which `signal` aborts. */
  abortOn(signal: AbortSignal): void {
    this.combinedSignal = AbortSignal.any([this.signal, signal]);
  }
}
