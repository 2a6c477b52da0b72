import { describe, expect, it, onTestFinished } from 'vitest';
import { up } from '../../src/store/migrations/0010-change-search.js';
import { Store } from '../../src/store/store.js';
import { startTestServer } from '../../src/testing/index.js';
import { newForward } from '../changes/forwards.js';
import { calls } from '../changes/set-calls.js';
import { DATABASES, scratchSettings } from './fixtures.js';

for (const { title, shared, skip } of DATABASES) {
  describe.skipIf(skip)(`the search of changes on ${title}`, () => {
    it('finds the changes that were stored before its migration', async () => {
      const { databaseUrl } = await scratchSettings(shared);
      const server = await startTestServer({
        env: { MCP_UNIFI_DATABASE_URL: databaseUrl, MCP_UNIFI_SECRET_KEY: 'ab'.repeat(32) },
      });
      onTestFinished(() => server.close());
      const set = calls(
        ['create_port_forward', newForward('Kiosk')],
        ['create_port_forward', newForward('Café')],
      );
      const { change_id } = await server.run('apply_changes', { ...set, undo_at: '1h' });
      await server.run('create_port_forward', newForward('Other'));
      const { db } = server.app.get(Store);
      await db.schema.dropIndex('changes_for_search').ifExists().execute();
      await db.schema.alterTable('changes').dropColumn('search_text').execute();
      await up(db as any);

      const get = async (query: string) => (await server.request(`/changes?${query}`)).body;
      for (const query of ['search=CAFE&client=admin&status=applied', 'list=open'])
        expect((await get(query)).rows, query).toMatchObject([{ change_id }]);
      expect((await get('list=names')).tools).toEqual(['apply_changes', 'create_port_forward']);
    });
  });
}
