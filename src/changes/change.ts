import type { Equality } from '../common/equality.js';
import type { Fields } from '../common/json.js';
import type { ApprovalCondition } from '../config/variables.js';
import type { NewSecret } from './collect/new-secret.js';

/** What a step acts on, and which tools stand for it when scope and approval rules are checked. */
export interface StepTarget extends Equality {
  /** The name of the `@StepKind` provider that carries the step out. */
  readonly kind: string;
  /** The plain tool that this step equals, such as `create_port_forward`. */
  readonly tool: string;
  /** The plain tool that its inverse equals. Defaults to `tool`. */
  readonly undoTool?: string;
  /** The sort of record, such as `wlan`. */
  readonly type: string;
  /** How a person knows the record. */
  readonly name: string;
  /** For a create, a placeholder: later steps may use it, and get the real id in its place. */
  readonly id: string;
  /** Whatever else the kind needs to find the record. */
  readonly context?: Fields;
  /** For a create: further placeholders, each with the field of the new record that replaces it. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Why this step cannot be undone. */
  readonly irreversible?: string;
  /** Fields to mask that their names do not give away. */
  readonly secrets?: readonly string[];
  /** Fields that the console takes but never shows again. */
  readonly writeOnly?: readonly string[];
  /** Fields that a device takes on later. One that a read does not show yet counts as write-only. */
  readonly showsLate?: readonly string[];
  /** For a command in a stage: how long the handler's `missingEffect` is asked before it fails. */
  readonly takesUpToMs?: number;
}

/** One write, as plain data. In `before` and `after`, a null field means "not set". */
export interface Step extends StepTarget {
  readonly action: 'create' | 'update' | 'delete' | 'command';
  /** The old values of the changed fields; for a delete, all it takes to make the record again. */
  readonly before: Fields | null;
  /** The fields to write, or a command's arguments. */
  readonly after: Fields | null;
  /** The console merges nested objects, so `before` and `after` hold only parts of them. */
  readonly merges?: 'deep';
  /** In a change of several calls, the one that planned this step, counted from 1. The host sets it. */
  readonly call?: { readonly number: number; readonly tool: string };
}

/** Another record that a step affects. */
export interface Reference {
  readonly type: string;
  readonly name: string;
  readonly id: string;
  /** A caller who is denied this tool is not shown the record. */
  readonly listTool?: string;
}

/** Cells of the access matrix that change alike: each source with each target but itself. */
export interface ChangedCells {
  readonly change: 'opens' | 'closes' | 'unknown';
  /** Names of networks, `internet` or `gateway`. */
  readonly from: readonly string[];
  readonly to: readonly string[];
  /** Left out where a plan changes many cells. */
  readonly before?: CellVerdict;
  readonly after?: CellVerdict;
  /** Where the verdict stays the same: the ports on which something changes, if they are few. */
  readonly ports?: string;
}

/** `absent` where one of the two networks does not exist, or is off. */
type CellVerdict = 'allowed' | 'partial' | 'blocked' | 'unknown' | 'absent';

/** How a plan changes who can reach what, in sentences. */
export interface AccessChange {
  readonly opens: readonly string[];
  readonly closes: readonly string[];
  /** What may now be open or closed, each with the reason for the doubt. */
  readonly unknown?: readonly string[];
  /** How many more sentences of each list there are. */
  readonly left_out?: Readonly<Partial<Record<'opens' | 'closes' | 'unknown', number>>>;
  /** The values of MCP_UNIFI_APPROVAL_WHEN that the plan meets, or may meet. */
  readonly conditions?: readonly ApprovalCondition[];
  /** Says that it lays much open to the internet, which needs a grant for destructive tools. */
  readonly exposes?: string;
  /** For people, who see them drawn. */
  readonly cells?: readonly ChangedCells[];
  /** A hash of the whole difference, without the names. Absent if nothing differs. */
  readonly fingerprint?: string;
}

/** What a step means for the rest of the site. */
export interface Impact {
  /** Only a check of the whole plan gives this. */
  readonly access?: AccessChange;
  readonly references?: readonly Reference[];
  /** The MACs of the connected clients that it touches. */
  readonly clients?: readonly string[];
  readonly warnings?: readonly string[];
  /** Why it would cut this server off from the console. Such a change always needs a token. */
  readonly cutsOffServer?: string;
  /** The tool that lists the record which that reason names. A caller denied it gets no name. */
  readonly cutOffListTool?: string;
  /** Another reason why the change needs a token, whichever tool makes it. */
  readonly needsConfirmation?: string;
  /** The read tools whose records its sentences may name. The host sets it. */
  readonly drawnFrom?: readonly string[];
}

export interface Verification {
  readonly persisted_fields: readonly string[];
  readonly unchanged_fields: readonly string[];
  readonly dropped_fields: readonly string[];
  readonly coerced_fields: Readonly<Record<string, { requested: unknown; actual: unknown }>>;
  readonly unverifiable_fields: readonly string[];
  readonly mutation_applied: boolean;
  readonly verified: boolean;
  readonly partial_success: boolean;
  readonly verification_summary: string;
}

export interface StepOutcome {
  /** The step as sent, with real ids. */
  readonly step: Step;
  /** The record from a fresh read. Empty after a delete or a command. */
  readonly record: Fields;
  /** What the handler's `write` passed on. */
  readonly reply?: unknown;
  readonly verification: Verification;
  /** Only in an `independent` change: why this step failed. */
  readonly error?: string;
}

/**
 * What a writing tool returns instead of writing. A change that waits for a token or an approval is
 * planned again before it runs and refused if its steps differ, so the same arguments on the same
 * state must give the same steps: take the time from `ToolCall.now`, and leave counters out.
 */
export interface Change {
  readonly summary: string;
  readonly steps: readonly Step[];
  /** What a dry run adds to its envelope, such as `{would_delete: {wlan_id}}`. */
  readonly dryRun?: Fields;
  /** What the request for a confirm token shows as `resource`. */
  readonly resource?: Fields;
  readonly warnings?: readonly string[];
  /** Why the change needs a token, whichever tool makes it. */
  readonly needsConfirmation?: string;
  /** The read tools whose records those sentences may name. The host sets it. */
  readonly drawnFrom?: readonly string[];
  /** The steps stand alone: one that fails neither stops nor reverses the others. */
  readonly independent?: boolean;
  /**
   * Makes the change a rollout. The tool is called again with each stage's arguments, and those
   * changes run one at a time until one fails. Such a change always needs a token.
   */
  readonly stages?: readonly { readonly name: string; readonly args: Fields }[];
  /** Secrets that a person collects once the change is applied. */
  readonly newSecrets?: readonly NewSecret[];
  /** The tool's result, from one outcome per step. It may throw a `ToolError`. */
  result(...outcomes: StepOutcome[]): Fields;
}
