import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, onTestFinished, TestRunner } from 'vitest';
import { sqliteFileIn } from '../../src/store/private-files.js';
import { Store } from '../../src/store/store.js';
import type { TestServer, TestServerOptions } from '../../src/testing/index.js';
import { giveBack, keyOf, resetServer, takeServer } from './shared-servers.js';
import { watchFile } from './watch-file.js';
import { startWholeServer } from './whole-catalogue.js';

/**
 * Gives a function that returns a server with every tool, a console as it was seeded, an empty
 * journal and an empty cache. It is the test's until the test ends, or the suite's if a `beforeAll`
 * asked for it. Until then, the same options reset the same server, and others give another.
 */
export function useResetServer(start = startWholeServer) {
  const held = new Map<string, TestServer>();
  const release = (key: string) => {
    giveBack(held.get(key));
    held.delete(key);
  };
  afterAll(() => [...held.keys()].forEach(release));

  return async (options: TestServerOptions = {}) => {
    const key = keyOf(options);
    let server = held.get(key);
    if (server) await resetServer(server);
    else {
      if (TestRunner.getCurrentTest()) onTestFinished(() => release(key));
      held.set(key, (server = await takeServer(options, start)));
    }
    return Object.assign(server, await watchFiles(server));
  };
}

/** Reads what the server writes to its data folder from now on. */
async function watchFiles({ app, dataDir }: TestServer) {
  // SQLite overwrites a write-ahead log that has grown long. This one is empty and keeps every write.
  const { db } = app.get(Store);
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
  await sql`pragma wal_autocheckpoint = 0`.execute(db);
  const audit = watchFile(join(dataDir, 'audit.jsonl'));
  const store = watchFile(`${sqliteFileIn(dataDir)}-wal`);

  return {
    /** The audit log, and all that the store has written: each stretch between zeros, once. */
    kept: () => [audit().toString('latin1'), ...new Set(store().toString('latin1').split(/\0+/))],
    lastAuditEntry: () => JSON.parse(audit().toString().trimEnd().split('\n').at(-1)!),
  };
}
