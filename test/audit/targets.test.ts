import { describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';

const WLAN = 'Harbour Guest';
const server = useServer({
  tokens: { reader: 'network.read' },
  env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_wlan' },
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
