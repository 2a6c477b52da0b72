import { omit, pick } from 'es-toolkit/object';
import { ConsoleIdentities } from '../../src/changes/identity/console-identities.js';
import { Settings } from '../../src/config/settings.js';
import { type Seed, SEED_OPTIONS } from '../../src/simulator/seed-options.js';
import { Store } from '../../src/store/store.js';
import {
  startTestServer,
  type TestServer,
  type TestServerOptions,
} from '../../src/testing/index.js';
import { ReplyLookups } from '../../src/tools/run/reply-lookups.js';
import { TimeZones } from '../../src/unifi/time-zones.js';
import { refreshConsoles } from './refresh.js';
import { started } from './started-servers.js';
import { watchFile } from './watch-file.js';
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

export const keyOf = (options: TestServerOptions) =>
  JSON.stringify(options, (_, value) => value ?? null);

/**
 * A start and its handshakes cost more than most tests. So this resets a server with the same
 * settings that the file has given back, and starts one only if there is none.
 */
export async function takeServer(options: TestServerOptions, start = startTestServer) {
  const { simulator = {} } = options;
  // A cloud has several consoles, and keeps its own list of their releases.
  const isDirect = !options.cloud && [startTestServer, startWholeServer].includes(start);
  const settings = keyOf(
    isDirect ? { ...options, simulator: omit(simulator, SEED_OPTIONS) } : options,
  );
  const idle = started.find(
    (each) => each.isIdle && each.start === start && each.settings === settings,
  );
  if (idle) {
    idle.isIdle = false;
    await resetServer(idle.server, isDirect ? pick(simulator, SEED_OPTIONS) : undefined);
    return idle.server;
  }
  const server = await start(options);
  started.push({ server, start, settings, isIdle: false });
  return server;
}

export function giveBack(server?: TestServer) {
  for (const each of started) if (each.server === server) each.isIdle = true;
}

/**
 * Seeds the console anew, and empties the journal and all that the server has read from the
 * console. `auditEntries` then leaves out the earlier entries.
 */
export async function resetServer(server: TestServer, seed?: Seed) {
  const { simulator, app } = server;
  simulator.reset(seed);
  refreshConsoles(server);
  app.get(TimeZones).clear();
  app.get(ReplyLookups)['zoneless'].clear();
  app.get(ConsoleIdentities)['recent'].clear();
  const { db } = app.get(Store);
  await db.transaction().execute(async (transaction) => {
    for (const table of JOURNAL_TABLES) await transaction.deleteFrom(table).execute();
  });
  const added = watchFile(app.get(Settings).audit.path);
  server.auditEntries = async () =>
    added()
      .toString()
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
}
