import { Store } from '../../src/store/store.js';
import type { TestServer } from '../../src/testing/index.js';

/** Takes a note, and gives the changes that are known, latest first. */
export async function historyOf(server: TestServer, args = {}): Promise<any[]> {
  return (await server.run('list_config_history', args)).history;
}

export async function clearHistory<Server extends TestServer>(server: Server) {
  const { db } = server.app.get(Store);
  for (const table of ['config_changes', 'config_lists', 'config_histories', 'due_work'] as const)
    await db.deleteFrom(table).execute();
  return server;
}

/** Empties the journal, so that what the server has written looks like somebody else's work. */
export async function disown(server: TestServer) {
  const { db } = server.app.get(Store);
  for (const table of ['change_steps', 'changed_ids', 'changes'] as const)
    await db.deleteFrom(table).execute();
}
