import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { leaksIn } from '../support/secrets.js';
import { root, writePlugin } from './plugin-folder.js';

// It keeps a code in a client's note, whose name does not show that it is secret.
const SOURCE = `
  import { randomBytes } from 'node:crypto';
  import { NOT_YET_DRAWN, provideResources, updateRecordStep, WriteArgs } from 'mcp-unifi';
  const path = (id = '') => '/api/s/default/rest/user/' + id;
  const lockers = {
    kind: 'locker.code', type: 'locker', noun: 'locker', tools: { update: 'locker_new_code' },
    settings: ['note'],
    at: {
      ids: ['_id'],
      read: async (unifi, id) => (await unifi.get('network', path(id))).data[0],
      update: (unifi, { _id }, { note = '' }) => unifi.send('network', path(_id), { method: 'PUT', body: { note } }),
    },
  };
  @ModuleTag('locker') @Injectable() class Tools {
    constructor(private readonly consoles: Consoles) {}
    @Tool({ name: 'locker_new_code', effect: 'write', description: 'd' })
    async make(args: WriteArgs) {
      const [client] = (await this.consoles.reader(args.controller).get('network', '/api/s/default/rest/user')).data;
      const step = { ...updateRecordStep(lockers, client, { note: NOT_YET_DRAWN }), secrets: ['note'] };
      const draw = () => {
        const text = randomBytes(12).toString('hex');
        return { title: 'Locker code', text, fields: { note: text } };
      };
      return { summary: 'New code', steps: [step], newSecrets: [{ draw }], result: (outcome) => outcome.record };
    }
  }`;

it("keeps a plugin's new secret from replies and logs, for whoever holds its grant", async () => {
  const project = mkdtempSync(join(tmpdir(), 'locker-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  // Vitest leaves files in node_modules to Node, so the server resolves the plugin's imports.
  const folder = join(project, 'node_modules', 'locker');
  writePlugin(folder, SOURCE + root('providers: [Tools, ...provideResources(lockers)]'));
  const tokens = { clerk: 'locker', other: 'network' };
  const server = await startTestServer({ plugins: [folder], tokens });
  onTestFinished(() => server.close());
  const client = () => server.simulator.state.network.site.rows('user')[0]!;
  client().note = 'Desk 4';
  const as = 'clerk';

  const done = await server.run('locker_new_code', {}, { as });
  const { change_id } = done;
  const code = String(client().note);
  const collect = (as: string) => server.request(`/changes/${change_id}/collect`, { as, body: {} });
  expect(code).toMatch(/^[\da-f]{24}$/);
  expect((await collect(as)).body.items).toEqual([{ title: 'Locker code', text: code }]);
  expect((await collect('other')).status).toBe(404);

  const seen = [
    done,
    await server.run('list_changes', { change_id }, { as }),
    await server.run('undo_change', { change_id, dry_run: true }, { as }),
    await server.run('undo_change', { change_id }, { as }),
    await server.auditEntries(),
  ];
  expect(leaksIn(seen, [code])).toEqual([]);
  expect(client().note).toBe('Desk 4');
  expect((await collect(as)).status).toBe(404);
});
