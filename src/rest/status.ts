import type { Role } from '../auth/grants.js';
import type { ConsoleState } from '../unifi/console-registry.js';

/** The body of `GET /status`. */
export interface Status {
  readonly version: string;
  /** Null with auth off. */
  readonly client_id: string | null;
  readonly subject?: string;
  readonly roles: readonly Role[];
  readonly modules: readonly ModuleStatus[];
  readonly tools: number;
  /** The names of those among them that belong to no module, such as `undo_change`. */
  readonly server_tools: readonly string[];
  readonly controllers: readonly string[];
  /** Why `controllers` may not be all of them, a sentence for each reason. */
  readonly incomplete?: readonly string[];
  readonly simulated: boolean;
  readonly readonly: boolean;
}

export interface ModuleStatus {
  readonly name: string;
  readonly tools: number;
  readonly source: 'built-in' | 'plugin';
}

/** A row of `GET /status/controllers`. */
export interface ControllerStatus extends ConsoleState {
  readonly name: string;
  readonly host: string;
  readonly site: string;
  readonly checked_at?: string;
  /** Its state is what the cloud reports, and `host` is its id there. */
  readonly cloud?: true;
  readonly console_name?: string;
  /** The cloud says so. A console of unknown state is neither this nor `reachable`. */
  readonly offline?: boolean;
  readonly offline_devices?: number;
}
