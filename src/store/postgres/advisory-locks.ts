import { createHash } from 'node:crypto';
import pg from 'pg';
import { type Lease, Locks } from '../locks.js';
import { databaseAway, Session } from './connection.js';

const LOCK_NOT_AVAILABLE = '55P03';
const REPLY_GRACE_MS = 3_000;

/** Each lock has its own connection: holders cannot drain the pool, and closing it frees the lock. */
export class AdvisoryLocks extends Locks {
  constructor(private readonly config: pg.ClientConfig) {
    super();
  }

  protected async acquire(name: string, deadline: number): Promise<Lease | undefined> {
    const key = createHash('sha256').update(`mcp-unifi:${name}`).digest().readBigInt64BE();
    const session = await Session.open(this.config);
    // A lock_timeout of 0 would wait for ever.
    const waitMs = Math.max(1, deadline - Date.now());
    const request = {
      text: `set lock_timeout = ${waitMs}; select pg_advisory_lock(${key})`,
      query_timeout: waitMs + REPLY_GRACE_MS,
    };
    try {
      await session.client.query(request);
    } catch (error) {
      await session.close();
      if (error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE) return undefined;
      throw databaseAway(error);
    }
    session.watch();
    return {
      lost: session.lost,
      release: async () => {
        // Unlocking first makes the lock free by the time this resolves; closing frees it anyway.
        await Promise.allSettled([session.client.query('select pg_advisory_unlock_all()')]);
        await session.close();
      },
    };
  }
}
