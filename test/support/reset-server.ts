import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll } from 'vitest';
import { Store } from '../../src/store/store.js';
import type { TestServer, TestServerOptions } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { TimeZones } from '../../src/unifi/time-zones.js';
import { startWholeServer } from './whole-catalogue.js';

const JOURNAL_TABLES = [
  'change_steps',
  'changed_ids',
  'changes',
  'config_changes',
  'config_histories',
  'config_lists',
  'due_work',
  'known_consoles',
] as const;

/**
 * Gives a function that returns a server with every tool, a console as it was seeded, an empty
 * journal and an empty cache. A start costs more than most tests, so each set of options starts one
 * server for the enclosing suite, and later calls reset it.
 */
export function useResetServer(start = startWholeServer) {
  const servers = new Map<string, TestServer>();
  afterAll(() => Promise.all([...servers.values()].map((server) => server.close())));

  return async (options: TestServerOptions = {}) => {
    const key = JSON.stringify(options, (_, value) => value ?? null);
    const used = servers.get(key);
    const server = used ?? (await start(options));
    servers.set(key, server);
    if (used) await reset(server);
    return Object.assign(server, await watchFiles(server));
  };
}

async function reset({ simulator, app }: TestServer) {
  simulator.reset();
  const consoles = app.get(ConsoleRegistry);
  for (const name of consoles.names()) consoles.refresh(name);
  app.get(TimeZones).clear();
  const { db } = app.get(Store);
  await db.transaction().execute(async (transaction) => {
    for (const table of JOURNAL_TABLES) await transaction.deleteFrom(table).execute();
  });
}

/** Reads what the server writes to its data folder from now on. */
async function watchFiles({ app, dataDir }: TestServer) {
  // SQLite overwrites a write-ahead log that has grown long. An empty one keeps every write.
  await sql`pragma wal_checkpoint(truncate)`.execute(app.get(Store).db);
  const files = (pattern: RegExp) =>
    readdirSync(dataDir)
      .filter((name) => pattern.test(name))
      .map((name) => join(dataDir, name));
  const sizes = new Map(files(/\.jsonl$/).map((path) => [path, statSync(path).size]));
  const added = (path: string) => readFileSync(path).subarray(sizes.get(path));

  return {
    /** The audit log, and all that the store has written. Most of a page is zeros, which hold nothing. */
    kept: () =>
      files(/\.jsonl$|-wal$/).map((path) =>
        added(path).toString('latin1').replaceAll(/\0+/g, '\0'),
      ),
    lastAuditEntry: () =>
      JSON.parse(added(join(dataDir, 'audit.jsonl')).toString().trimEnd().split('\n').at(-1)!),
  };
}
