import { DiscoveryService } from '@nestjs/core';
import type { Effect } from '../../auth/caller.js';
import type { IdentifiedApp } from '../../changes/identity/console-identity.js';
import type { Fields } from '../../common/json.js';
import type { ReportProgress } from '../../common/async/progress.js';
import type { AskedPeriod } from '../args/period.js';
import type { RowNeeds } from '../exit/row-needs.js';

export interface ToolOptions {
  readonly name: string;
  /** The worst that the tool can do. Anything but a read returns a `Change`. */
  readonly effect: Effect;
  readonly description: string;
  /** The change waits for `confirm_destructive_action`. */
  readonly confirm?: boolean;
  /** Each step needs the grant for its own plain tool too. For a tool that can change anything. */
  readonly judgedBySteps?: boolean;
  /**
   * Marks a list, and names the fields that its rows show by default (`a.b` reaches inside, `*` is
   * all). The tool returns an array, or an object that holds one under `rowsKey`. The host cuts it
   * at `limit`. A tool that stops reading at `call.rowsNeeded` says so with `total: null`.
   */
  readonly rows?: readonly string[];
  /** In place of `rows`, for a list whose own `compact` argument gives rows with other fields. */
  readonly compactRows?: readonly string[];
  /** A default row leaves out a field of one of these names, at any depth, that holds this value. */
  readonly rowDefaults?: Fields;
  /** Defaults to `result`. */
  readonly rowsKey?: string;
  /** Fields to mask that their names do not give away. */
  readonly secrets?: readonly string[];
  /** Everyday words for `search_tools` that the description lacks. Never listed. */
  readonly keywords?: string;
  /** How long the method may take. Defaults to 90 seconds for a read, and 54 to plan a change. */
  readonly timeoutMs?: number;
}

/** The second parameter of a tool method. */
export interface ToolCall {
  /** Aborted when the caller goes away. */
  readonly signal: AbortSignal;
  /**
   * When the call was made. It stays the same when a waiting change is planned again. For a read it
   * is rounded up to the second, so that callers who ask for the last hours share one request.
   */
  readonly now: Date;
  /** With `@Period()`, what the caller gave as `from` and `to`. `periodOf` fills in the rest. */
  readonly period?: AskedPeriod;
  /** The call named `*`, so each other controller in the caller's scope is being asked too. */
  readonly fannedOut: boolean;
  /** Whether the caller may call this tool on that controller as well. */
  reaches(controller: string): boolean;
  /** For a list that reads a long log from its start: how many rows this page takes. */
  readonly rowsNeeded: number;
  /** For a list that the console can give in part: what this call needs of it. */
  readonly needs: RowNeeds;
  /**
   * For a tool that also shows what another tool of its module reads: false if the caller is denied
   * that tool. Leave those records out; the host then names the tool in the result's `withheld`.
   */
  readonly mayRead: (tool: string) => boolean;
  /** Set for a client with little room, such as one on the `core` listing. The host pages lists itself. */
  readonly isBrief?: boolean;
  /** A person reads the result, as on the operator page. */
  readonly forPerson?: boolean;
  /** For a long read, if the client wants to hear of it. The host reports a change's steps itself. */
  readonly progress?: ReportProgress;
}

/** A tool provider may implement this to let a setting switch its tools off. */
export interface SwitchableTools {
  toolsEnabled(): boolean;
}

export interface ModuleTagOptions {
  readonly module: string;
  readonly area: string;
  readonly consoleWide: boolean;
  readonly app?: IdentifiedApp;
}

export const ToolMetadata = DiscoveryService.createDecorator<ToolOptions>();
export const ModuleTagMetadata = DiscoveryService.createDecorator<ModuleTagOptions>();

/** Declares a tool. The class of the method's first parameter gives its input schema. */
export function Tool(options: ToolOptions): MethodDecorator {
  return ToolMetadata(options);
}

/**
 * Names the module that a provider's tools belong to, which is what token scopes refer to. A module
 * is `consoleWide` if it has no sites, as cameras have none: a grant for one site then gives none of it.
 * Its changes are tied to the console by the ids of `app`, which by default is the Network site.
 */
export function ModuleTag(
  module: string,
  { area = module, consoleWide = false, app }: Partial<Omit<ModuleTagOptions, 'module'>> = {},
): ClassDecorator {
  return ModuleTagMetadata({ module, area, consoleWide, app });
}
