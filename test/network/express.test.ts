import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

describe('an Express that serves as an access point', () => {
  const site = useSite(10, { simulator: { express: true } });
  const device_mac = 'Annex Express';
  const macOf = (name: string) => site.row('device', name).mac;

  it('is listed first, and is not taken for the gateway', async () => {
    expect((await site.run('list_devices'))[0]).toMatchObject({ name: device_mac, type: 'udm' });
    expect((await site.run('get_gateway_stats')).name).toBe('Gateway');
    expect((await site.preview('trigger_speedtest', {})).summary).toContain("'Gateway'");
    expect((await site.run('get_packet_capture')).mac).toBe(macOf('Gateway'));
  });

  it("has an access point's figures, history and place in the topology", async () => {
    expect(await site.run('get_device_stats', { mac: device_mac })).toMatchObject({
      role: 'access_point',
      tx_retries: expect.any(Number),
    });
    const { result } = await site.run('get_usage_history', { device_mac });
    expect(Object.keys(result[0])).toEqual(['time', 'time_iso', 'bytes', 'num_sta']);
    const { nodes } = await site.run('get_topology', { root: device_mac });
    expect(nodes[0]).toMatchObject({ type: 'uap', parent: macOf('Core Switch') });
  });

  it("takes an access point's settings", async () => {
    const channel = await site.run('set_radio_channel', { device_mac, band: '5g', channel: '44' });
    expect(channel.after.channel).toBe(44);
    await site.undo(await site.run('update_device_settings', { device_mac, disabled: true }));
    expect(site.row('device', device_mac).disabled).toBe(false);
  });

  it('is no gateway to warnings', async () => {
    const { impact } = await site.preview('restart_device', { mac: device_mac });
    expect(impact.cuts_off_server).toBeUndefined();
    site.row('device', device_mac).state = 0;
    const { findings } = await site.run('diagnose_site');
    expect(findings[0]).toMatchObject({ subject: device_mac, severity: 'warning' });
  });
});
