import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

describe('records in forms that consoles have been seen to send', () => {
  const site = useSite();

  it('sends no VLAN 0 for a WAN whose VLAN is ""', async () => {
    expect(site.row('networkconf', 'Internet 1').wan_vlan).toBe('');
    await site.run('set_wan_dns', { servers: ['9.9.9.9'] });
    expect(site.row('networkconf', 'Internet 1')).toMatchObject({
      wan_dns1: '9.9.9.9',
      wan_vlan: '',
    });
    const [wan] = await site.run('list_wans', { fields: ['wan_vlan'] });
    expect(wan).toEqual({ wan_vlan: '' });
  });

  it('reads and writes an advanced Wi-Fi setting under one name', async () => {
    await site.run('update_wlan', { wlan_id: 'Harbour', updates: { mcastenhance_enabled: true } });
    const [wlan] = await site.run('list_wlans', { fields: ['name', 'mcastenhance_enabled'] });
    expect(wlan).toEqual({ name: 'Harbour', mcastenhance_enabled: true });
  });

  it('asks a policy on an address group for the group, and not for addresses', async () => {
    const policy = site.row('firewall-policies', 'Block Known Scanners');
    expect(policy.source).toMatchObject({ matching_target: 'IP', matching_target_type: 'OBJECT' });
    const backup = await site.run('backup_config');
    const saved = backup.resources.firewall_policies.find(({ name }) => name === policy.name);
    const restore = (source: object) => {
      Object.assign(saved, { logging: !policy.logging, source: { ...saved.source, ...source } });
      return site.preview('restore_config', { backup_json: backup });
    };
    expect((await restore({ ips: [] })).would_apply).toMatchObject([{ action: 'update' }]);
    expect((await restore({ ip_group_name: '' })).would_apply).toMatchObject([
      { action: 'blocked', reason: expect.stringContaining('ip_group_id') },
    ]);
  });
});
