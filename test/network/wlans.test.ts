import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const wifi = { name: 'Lab', passphrase: 'correct horse', network_id: 'Staff' };

describe('WLANs', () => {
  const site = useSite();

  it('makes a minimum rate take effect, unless the caller says otherwise', async () => {
    const updates = { minrate_ng_data_rate_kbps: 12_000 };
    const { wlan } = await site.run('update_wlan', { wlan_id: 'Harbour', updates });
    expect(wlan).toMatchObject({
      ...updates,
      minrate_setting_preference: 'manual',
      minrate_ng_enabled: true,
    });
    const { would_update } = await site.preview('update_wlan', {
      wlan_id: 'Harbour IoT',
      updates: { ...updates, minrate_ng_enabled: false },
    });
    expect(would_update.patch.minrate_ng_enabled).toBe(false);
  });

  it('verifies a passphrase without showing it, and undo restores the old one', async () => {
    const old = site.row('wlanconf', 'Harbour').x_passphrase;
    const change = await site.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { x_passphrase: 'battery staple' },
    });
    expect(change.verification.persisted_fields).toEqual(['x_passphrase']);
    expect(JSON.stringify(change)).not.toContain('battery');
    await site.undo(change);
    expect(site.row('wlanconf', 'Harbour').x_passphrase).toBe(old);
  });

  it('spells WPA3 and 6 GHz as the console does', async () => {
    const [{ body }] = await site.writes('create_wlan', {
      ...wifi,
      name: 'Six',
      wpa_mode: 'wpa3',
      wlan_band: '6g',
    });
    expect(body).toMatchObject({
      wpa_mode: 'wpa2',
      wpa3_support: true,
      pmf_mode: 'required',
      wlan_bands: ['6g'],
    });
    expect(body).not.toHaveProperty('wlan_band');
  });

  it('sends no passphrase for an open WLAN, and takes none later without security', async () => {
    const [{ body }] = await site.writes('create_wlan', {
      ...wifi,
      name: 'Open',
      security: 'open',
    });
    expect(body).not.toHaveProperty('x_passphrase');
    const updates = { x_passphrase: 'battery staple' };
    expect(await site.refusal('update_wlan', { wlan_id: 'Open', updates })).toContain('wpapsk');
  });

  it.each([
    [{ passphrase: 'short' }, '8 to 63'],
    [{ name: 'é'.repeat(17) }, '32 bytes'],
    [{ network_id: 'Nowhere' }, 'No network'],
    [{ network_id: 'Internet 1' }, 'LAN or VLAN'],
    [{ network_id: '' }, 'cannot be empty'],
    [{ ap_group_ids: ['Roof'] }, 'No AP group'],
  ])('refuses %j', async (args, message) => {
    expect(await site.refusal('create_wlan', { ...wifi, ...args })).toContain(message);
  });

  it('brings back a WLAN and then its network, whose id has changed', async () => {
    await site.run('create_vlan', { name: 'Kids', vlan_id: 60, subnet: '10.0.60.0/24' });
    await site.run('create_wlan', { ...wifi, name: 'Kids', network_id: 'Kids' });
    const wlan = await site.run('delete_wlan', { wlan_id: 'Kids' });
    await site.undo(await site.run('delete_vlan', { network_id: 'Kids' }));
    await site.undo(wlan);
    expect(site.row('wlanconf', 'Kids')).toMatchObject({
      networkconf_id: site.row('networkconf', 'Kids')._id,
      x_passphrase: wifi.passphrase,
    });
  });
});
