import type { Dialect } from 'kysely';
import type { Broadcast } from './broadcast.js';
import type { Locks } from './locks.js';

/** All that differs between SQLite and PostgreSQL. */
export interface Backend {
  readonly dialect: Dialect;
  readonly locks: Locks;
  readonly broadcast: Broadcast;
  /** Closes what the dialect does not. */
  close?(): Promise<void>;
}
