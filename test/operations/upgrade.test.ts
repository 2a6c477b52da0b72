import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { MIGRATIONS } from '../../src/store/migrations/index.js';
import { startTestServer } from '../../src/testing/index.js';
import { PinStore } from '../../src/unifi/tls/pin-store.js';
import { Installation, type Server, simulate } from './installation.js';

const FOLDERS = fileURLToPath(new URL('../fixtures/data-folders', import.meta.url));
const FORMATS = readdirSync(FOLDERS);
const FOR_EVER = '36500';

async function restored(format: string) {
  const contents = JSON.parse(readFileSync(join(FOLDERS, format, 'contents.json'), 'utf8'));
  const simulator = await simulate({ identity: contents.identity });
  const site = new Installation({
    ...simulator.env,
    MCP_UNIFI_JOURNAL_RETENTION_DAYS: FOR_EVER,
    MCP_UNIFI_AUDIT_INDEX_RETENTION_DAYS: FOR_EVER,
    MCP_UNIFI_HISTORY_RETENTION_DAYS: FOR_EVER,
  });
  cpSync(join(FOLDERS, format, 'data'), site.dataDir, { recursive: true });
  return { simulator, site, contents };
}

/** What format 0006 added: a timed change, a rollout, a history and a secret to collect. */
async function expectLaterRecords(server: Server, simulator, later) {
  const { timed, rollout, outside, secret } = later;
  const shown = async (change_id) => (await server.call('list_changes', { change_id })).body[0];
  expect(await shown(timed.change_id)).toMatchObject({ status: 'undone' });
  expect(
    simulator.state.network.site.find('firewallgroup', timed.group.name, 'name'),
  ).toMatchObject({
    group_members: timed.group.members,
  });
  expect(await shown(rollout)).toMatchObject({
    sites: [{ controller: 'default', state: 'applied' }],
  });
  const history = await server.call('list_config_history', { search: outside.name });
  expect(history.body.history).toContainEqual(outside);
  const collected = await server.request(`POST /changes/${secret.change_id}/collect`, '{}');
  expect(collected.body.items).toMatchObject([{ text: secret.text }]);
}

it('keeps a data folder of each released format', () => {
  // These came in one release with 0006, or with 0010.
  const unreleased = /^000[345789]-/;
  expect(FORMATS).toEqual(Object.keys(MIGRATIONS).filter((name) => !unreleased.test(name)));
});

it.each(FORMATS)('opens a data folder of format %s whole', async (format) => {
  const { simulator, site, contents } = await restored(format);
  const { tokens, deletion, pin, entries, later } = contents;
  const server = await site.serve();

  const indexed = (await server.request('GET /audit')).body.entries;
  // An overdue change ends at the start, which makes one entry.
  const ended = later ? 1 : 0;
  expect(indexed.slice(ended).map(({ hash }: any) => hash)).toEqual(entries);
  expect(await server.request('GET /status', undefined, tokens.reader)).toMatchObject({
    body: { client_id: 'reader', modules: [{ name: 'network' }] },
  });
  expect((await server.request('GET /status', undefined, tokens.revoked)).status).toBe(403);
  expect(await site.withStore((store) => new PinStore(store).find(pin.address))).toEqual({
    trust: 'first_use',
    fingerprint: pin.fingerprint,
  });

  let undo = await server.call('undo_change', { change_id: deletion.change_id });
  // The first format does not say which console a change was made on.
  const asks = contents.identity === undefined;
  const reason = undo.body.impact?.confirm_because ?? '';
  expect(reason).toMatch(asks ? /did not record the console's identity/ : /^$/);
  if (asks) undo = await server.call('confirm_destructive_action', { token: undo.body.token });
  expect(undo.status, undo.body.error).toBe(200);
  const { name, members } = deletion.group;
  expect(simulator.state.network.site.rows('firewallgroup')).toContainEqual(
    expect.objectContaining({ name, group_members: members }),
  );
  expect(await site.verify()).toMatchObject({
    code: 0,
    end_checked: true,
    segments: { length: 1 },
    chained_records: entries.length + ended + (asks ? 2 : 1),
  });
  if (later) await expectLaterRecords(server, simulator, later);
});

it.each(FORMATS.filter((format) => format >= '0010'))(
  "keeps a cloud console's name from format %s",
  async (format) => {
    const { site, contents } = await restored(format);
    const { id, controller } = contents.cloud;
    const consoles = [
      { id: 'BB02:2', name: 'Acme Dental' },
      { id, name: 'Renamed' },
    ];
    const env = { MCP_UNIFI_DATA_DIR: site.dataDir };
    const server = await startTestServer({ cloud: { consoles }, env });
    onTestFinished(() => server.close());

    await server.run('list_networks', { controller });
    const asked = server.cloud.requests.filter(({ path }) => path.endsWith('/rest/networkconf'));
    expect(asked).toMatchObject([{ path: expect.stringContaining(id.split(':')[0]) }]);
  },
);

it('leaves alone a data folder that a newer release has written', async () => {
  const { site } = await restored(FORMATS[0]!);
  await site.withStore(({ db }) =>
    sql`insert into kysely_migration values ('9999-future', '2099-01-01')`.execute(db),
  );
  const log = site.entries();
  const { code, stderr } = await site.run([]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/newer release.*format 9999-future/)]);
  expect(site.entries()).toEqual(log);
});
