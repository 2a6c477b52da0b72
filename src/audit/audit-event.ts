import type { Fields } from '../common/json.js';

/** The tool that makes one change of several calls. Its entries name those in `tools`. */
export const SET_TOOL = 'apply_changes';

/** The name under which the use of an MCP prompt is recorded. */
export const PROMPT_TOOL = 'get_prompt';

/** Why a call was outside the caller's scope. The caller is not told this. */
export type RefusalCause = { readonly tool: string } & (
  | { readonly cause: 'unknown_tool'; readonly nearest?: string }
  /** `grant` is one that would allow the call, or the denial that forbids it. */
  | { readonly cause: 'no_grant' | 'denial'; readonly grant: string }
);

/** What happened, as given to `AuditLog`, which redacts it and adds time, ids and the chain. */
export interface AuditEvent {
  readonly tool: string;
  /** For a change of several calls, their tools. */
  readonly tools?: readonly string[];
  readonly controller: string | null;
  readonly clientId: string | null;
  readonly args: Fields;
  readonly success: boolean;
  readonly latencyMs: number;
  readonly result?: unknown;
  readonly error?: string;
  readonly deniedBy?: 'readonly' | 'scope' | 'rate_limit';
  readonly refusal?: RefusalCause;
  /** 32 hex digits; made up if absent. */
  readonly eventId?: string;
  /** The `event_id` of the call that this one completes. */
  readonly operationId?: string;
  /** The person behind an OAuth token. */
  readonly subject?: string;
  readonly changeId?: string;
  /** On an approval, the client that asked for the change. */
  readonly requestedBy?: string | null;
  /** Further field names to mask in `args` and `result`. */
  readonly secrets?: readonly string[];
  /** Possible secrets that were taken out of `args`, to mask wherever the event repeats them. */
  readonly withheld?: readonly string[];
  /** A target was looked for and not found, so it may be a secret in the wrong argument. */
  readonly namesNothing?: boolean;
}
