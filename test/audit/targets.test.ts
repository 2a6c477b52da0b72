import { describe, expect, it } from 'vitest';
import { redactEvent } from '../../src/audit/entry/redact-event.js';
import { Revealed } from '../../src/common/redact.js';
import { useServer } from '../support/server.js';
import { event } from './fixtures.js';

const WLAN = 'Harbour Guest';
const server = useServer({
  tokens: { reader: 'network.read' },
  env: {
    MCP_UNIFI_MODULES_ENABLED: 'network,access',
    MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_wlan',
  },
});

async function entryOf(tool: string, args: object, as = 'admin'): Promise<any> {
  await server.call(tool, args, { as });
  const entry = (await server.auditEntries()).at(-1);
  expect(JSON.stringify(entry)).not.toContain('ZQ');
  return entry;
}
const numbered = (count: number, prefix: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}${n}`, 1]));

describe('the entry of a refused call shows its target', () => {
  const refused = (tool: string, args: object) => entryOf(tool, args, 'reader');

  it.each([
    ['a secret field repeats it', { password: WLAN }],
    ['a secret field repeats a part', { updates: { x_passphrase: 'Guest' } }],
    ['an unknown field repeats it', { memo: WLAN }],
    ['many fields come first', numbered(150, 'a')],
    ['the other fields are too long for an entry', numbered(99, 'é'.repeat(200))],
  ])('though %s', async (_, decoy) => {
    expect((await refused('update_wlan', { ...decoy, wlan_id: WLAN })).args.wlan_id).toBe(WLAN);
  });

  it('under another of its names, alone and in a set', async () => {
    const args = { wlan: WLAN, password: WLAN };
    const kept = { wlan_id: WLAN, password: '***' };
    expect((await refused('delete_wlan', args)).args).toEqual(kept);
    const changes = [{ tool: 'delete_wlan', arguments: args }];
    expect((await refused('apply_changes', { changes, token: 'delete_wlan' })).args).toEqual({
      changes: [{ tool: 'delete_wlan', arguments: kept }],
      token: '***',
    });
  });

  it('if that is an address and a port', async () => {
    const aim = { fwd: '192.168.1.21', fwd_port: '2222', dst_port: '2222' };
    const { args } = await refused('create_port_forward', { ...aim, psk: Object.values(aim) });
    expect(args).toEqual({ ...aim, psk: '***' });
  });

  it('though there are too many secrets to look for', async () => {
    const name = `ZQ${Array.from({ length: 80 }, (_, n) => n + 10).join('')}`;
    const parts = Array.from({ length: 1500 }, (_, n) => name.slice(n % 100).slice(0, 8 + n / 100));
    const { args } = await refused('update_wlan', { wlan_id: WLAN, updates: { name }, psk: parts });
    expect(args).toEqual({ wlan_id: WLAN, omitted: '***' });
  });

  it('and no secret that begins like it', async () => {
    const secret = `${WLAN} ZQ`;
    const updates = { name: secret, x_passphrase: secret, password: WLAN };
    expect((await refused('update_wlan', { wlan_id: WLAN, updates })).args).toEqual({
      wlan_id: WLAN,
      updates: { name: '***', x_passphrase: '***', password: '***' },
    });
  });
});

describe('the entry of a call within the scope', () => {
  it('shows the target of an invalid one', async () => {
    const { args } = await entryOf('delete_wlan', { wlan_id: WLAN, password: WLAN });
    expect(args).toEqual({ wlan_id: WLAN, password: '***' });
  });

  it('has no mask on the target, which would show what the passphrase is', async () => {
    const updates = { x_passphrase: WLAN };
    const { args, result } = await entryOf('update_wlan', {
      wlan_id: WLAN,
      updates,
      dry_run: true,
    });
    expect(args).toMatchObject({ wlan_id: WLAN, updates: { x_passphrase: '***' } });
    expect(result.summary).toContain(WLAN);
  });

  it('masks a secret that was sent as a target and names nothing', async () => {
    const args = { wlan_id: 'ZQ correct horse', updates: { x_passphrase: 'ZQ correct horse' } };
    expect((await entryOf('update_wlan', args)).args.wlan_id).toBe('***');
  });

  it('does not pass for applied while it waits', async () => {
    const wlan = { name: 'Lab', network_id: 'IoT', passphrase: 'pending_approval' };
    expect((await entryOf('create_wlan', wlan)).result.status).toBe('pending_approval');
  });
});

describe('a secret in the place of a target stays masked', () => {
  const SECRET = 'ZQ-31415926';

  it.each([
    ['delete_vouchers', { voucher_ids: [SECRET], code: SECRET }],
    ['delete_vouchers', { vouchers: [SECRET] }],
    ['revoke_credential', { credential_id: SECRET, pin: SECRET }],
    ['revoke_credential', { credential: SECRET }],
    ['confirm_destructive_action', { id: SECRET, token: SECRET }],
    ['undo_change', { preview_id: SECRET, token: SECRET }],
  ])('in %s %j', async (tool, args) => {
    for (const as of ['reader', 'admin']) expect((await entryOf(tool, args, as)).tool).toBe(tool);
  });

  const TOKEN = 'ZQ3141592653589793';
  it.each([
    ['the result reveals it', { args: { badge_id: SECRET }, result: { n: new Revealed(SECRET) } }],
    ['the result has it as one', { args: { badge_id: SECRET }, result: { token: SECRET } }],
    ['the tool declares it', { args: { badge_id: SECRET, serial: SECRET }, secrets: ['serial'] }],
    ['an address has it', { args: { hook_id: TOKEN, url: `https://example.com/in/${TOKEN}` } }],
    ['a document repeats it', { args: { source: JSON.stringify({ psk: SECRET, note: SECRET }) } }],
  ])('if %s', (_, parts) => {
    expect(JSON.stringify(redactEvent(event(parts)))).not.toContain('ZQ');
  });
});

it('spares many targets that repeat a secret in linear time', () => {
  const members = Array.from({ length: 20_000 }, (_, n) => `front-desk-${n}`);
  const parts = { args: { members, psk: 'front-desk' }, result: { summary: members.join(' ') } };
  const began = performance.now();
  expect(redactEvent(event(parts)).args).toEqual({ members, psk: '***' });
  expect(performance.now() - began).toBeLessThan(3_000);
});
