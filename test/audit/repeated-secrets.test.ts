import { describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';

const SECRET = 'ZQ correct horse';
const TOKEN = 'ZQ0123456789abcdef';
const server = useServer({ tokens: { reader: 'network.read' } });

/** Makes the call outside the scope, with a bad argument and in a set. Gives the first entry. */
async function fail(tool: string, args: object) {
  const replies = [
    await server.call(tool, args, { as: 'reader' }),
    await server.call(tool, { ...args, dry_run: 'perhaps' }),
    await server.call('apply_changes', { changes: [{ tool, arguments: args }] }, { as: 'reader' }),
  ];
  expect(replies.map(({ ok }) => ok)).toEqual([false, false, false]);
  const entries = (await server.auditEntries()).slice(-3);
  expect(JSON.stringify(entries)).not.toContain('ZQ');
  return entries[0]!;
}

describe('a failed call', () => {
  it.each([
    ['an object', { passphrase: { value: SECRET } }],
    ['a list', { x_passphrase: [SECRET] }],
    ['an unknown field', { kennwort: SECRET }],
    ['an unknown object', { zugang: { wort: SECRET } }],
    ['a field that takes no such value', { security: SECRET }],
    ['a string of JSON', { description: JSON.stringify({ x_passphrase: SECRET }) }],
    ['a part that is cut off', { tags: [...Array(200).fill(1), { password: SECRET }] }],
  ])('keeps no name that repeats the secret in %s', async (_, secret) => {
    const updates = { name: `Lab ${SECRET}`, ...secret };
    expect((await fail('update_wlan', { wlan_id: 'Harbour', updates })).args).toMatchObject({
      wlan_id: 'Harbour',
      updates: { name: 'Lab ***' },
    });
  });

  it('keeps no error that quotes a masked value', async () => {
    const args = { wlan_id: SECRET, updates: { kennwort: SECRET } };
    await server.call('update_wlan', args);
    const entry = (await server.auditEntries()).at(-1)!;
    expect(entry.error).toContain("'***'");
    expect(JSON.stringify(entry)).not.toContain('ZQ');
  });

  it.each([
    ['www.duckdns.org/update/ZQ15a?key=ZQ15b', 'www.duckdns.org/***'],
    [' https://hooks.example/services/ZQ', ' https://hooks.example/***'],
    ['dyn.example:8245?ZQ', 'dyn.example:8245/***'],
    ['192.0.2.7/ZQ', '192.0.2.7/***'],
    ['ann:ZQ@dyn.example/ZQ', 'ann:***@dyn.example/***'],
    ['dyn.example', 'dyn.example'],
    ['192.0.2.0/24', '192.0.2.0/24'],
    ['192.0.2.0/255.255.255.0', '192.0.2.0/255.255.255.0'],
    ['192.0.2.0/244', '192.0.2.0/244'],
    ['Staff-2.4/5GHz', 'Staff-2.4/5GHz'],
  ])('keeps only the host of %s', async (server, kept) => {
    const updated = await fail('update_dynamic_dns', { updates: { server } });
    const created = await fail('create_dynamic_dns', { server });
    expect([updated.args.updates, created.args]).toMatchObject([
      { server: kept },
      { server: kept },
    ]);
  });

  it('keeps its arguments and error beside thousands of unknown values', async () => {
    const ids = Array.from({ length: 3000 }, (_, n) => `${n}`.padStart(24, 'a'));
    const updates = { name: SECRET, backup: [...ids, SECRET] };
    await server.call('update_wlan', { wlan_id: 'Harbour', updates }, { as: 'reader' });
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      args: { wlan_id: 'Harbour', updates: { name: '***', backup: '***' } },
      error: expect.stringContaining('not available'),
    });
  });

  it('is recorded however deep its secret lies', async () => {
    const password = JSON.parse(`${'['.repeat(20)}"${SECRET}"${']'.repeat(20)}`);
    await server.call('update_wlan', { updates: { password, name: SECRET } }, { as: 'reader' });
    expect((await server.auditEntries()).at(-1)!.args.updates).toEqual({
      password: '***',
      name: '***',
    });
  });
});

describe('a token in the path of an address that was stored', () => {
  const create = (host_name: string, address: string) =>
    server.run('create_dynamic_dns', {
      service: 'custom',
      host_name,
      login: 'ann',
      password: 'a-password',
      server: address,
    });

  it('is shown to nobody if it follows /update/', async () => {
    const created = await create('one.example', `www.duckdns.org/update/home/${TOKEN}/%i`);
    const seen = JSON.stringify([created, await server.run('list_dynamic_dns')]);
    expect(seen).toContain('www.duckdns.org/update/home/[REDACTED]/%i');
    expect(seen).not.toContain('ZQ');
  });

  it('is never logged', async () => {
    await create('two.example', `dyn.example/v2/${TOKEN}`);
    expect((await server.auditEntries()).at(-1)!.args.server).toBe('dyn.example/v2/***');
    const [{ _id }] = await server.run('list_dynamic_dns', { search: 'two.example' });
    await server.run('update_dynamic_dns', { ddns_id: _id, updates: { login: 'bob' } });
    expect(JSON.stringify(await server.auditEntries())).not.toContain(TOKEN);
  });

  it('is told from the name of a page, so that the call can be replayed', async () => {
    const address = 'dyn.example/welcome-to-harbour-2027';
    await create('three.example', address);
    expect((await server.auditEntries()).at(-1)!.args.server).toBe(address);
  });
});
