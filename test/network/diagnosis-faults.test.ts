import { describe, expect, it } from 'vitest';
import { useSite } from './reachability/support.js';

const open = useSite();

describe('audit_security', () => {
  const findingOf = async ({ call }: any, check: string, subject: string) =>
    (await call('audit_security')).findings.find(
      (each) => each.check === check && each.subject.includes(subject),
    );

  it('gives the call for the next gravest findings when none is as grave as asked', async () => {
    const { call } = await open();
    const { findings, next } = await call('audit_security', { severity: 'high' });
    expect(findings).toEqual([]);
    expect(next).toEqual([
      { tool: 'audit_security', arguments: { severity: 'medium', controller: 'default' } },
    ]);
    const lesser = await call(next[0].tool, next[0].arguments);
    expect([lesser.findings[0].severity, lesser.next]).toEqual(['medium', undefined]);
  });

  it("offers no block that would cut off a network's second DNS server", async () => {
    const site = await open();
    const staff = site.network('Staff');
    const inside = staff.ip_subnet.replace(/\d+\/\d+$/, '53');
    const servers = { dhcpd_dns_1: '192.168.1.53', dhcpd_dns_2: inside };
    Object.assign(staff, { dhcpd_dns_enabled: true, ...servers });
    const { fix, evidence } = await findingOf(site, 'dns_bypass', 'Staff');
    expect(fix).toBeUndefined();
    expect(evidence[0]).toBe('DHCP gives it the resolver 192.168.1.53.');
  });

  it('counts no DNS server that DHCP does not hand out', async () => {
    const site = await open();
    const dns = { dhcpd_enabled: false, dhcpd_dns_enabled: true, dhcpd_dns_1: '192.168.1.53' };
    Object.assign(site.network('Staff'), dns);
    expect(await findingOf(site, 'dns_bypass', 'Staff')).toBeUndefined();
  });

  it('does not take the unknown network of an open Wi-Fi for an isolated one', async () => {
    const site = await open();
    const wlan = site.site.find('wlanconf', 'Harbour', 'name')!;
    Object.assign(wlan, { security: 'open', networkconf_id: 'f'.repeat(24) });
    expect((await findingOf(site, 'wifi', "'Harbour'")).severity).toBe('high');
  });
});

describe('check_access', () => {
  it.each([
    [true, 'allowed'],
    [false, 'unknown'],
  ])(
    'takes no traffic rule with another action for a block (speed limit: %s)',
    async (enabled, verdict) => {
      const { call, site } = await open();
      site.rows('trafficrules').push({
        _id: site.newId(),
        description: 'Slow',
        enabled: true,
        action: 'THROTTLE',
        matching_target: 'INTERNET',
        target_devices: [{ type: 'ALL_CLIENTS' }],
        bandwidth_limit: { enabled, download_limit_kbps: 1024 },
      });
      const question = { from: 'Staff', to: '203.0.113.9', port: '443', protocol: 'tcp' };
      expect((await call('check_access', question)).verdict).toBe(verdict);
    },
  );
});

describe('a write', () => {
  const WARNING = 'This changes nothing: the console already has these values.';

  it('says so if it changes nothing, in its preview and in its result', async () => {
    const { call } = await open();
    const warningsOf = async (updates: object, dry_run = false) =>
      (await call('update_wlan', { wlan_id: 'Harbour', updates, dry_run })).warnings ?? [];
    const preview = { wlan_id: 'Harbour', updates: { enabled: true }, dry_run: true };
    expect((await call('update_wlan', preview)).impact.warnings).toContain(WARNING);
    expect(await warningsOf({ enabled: true })).toContain(WARNING);
    expect(await warningsOf({ enabled: true, hide_ssid: true })).not.toContain(WARNING);
  });

  it('does not confirm a guess at a secret', async () => {
    const { call, site } = await open();
    const { x_passphrase } = site.find('wlanconf', 'Harbour', 'name')!;
    const args = { wlan_id: 'Harbour', updates: { x_passphrase }, dry_run: true };
    expect(JSON.stringify(await call('update_wlan', args))).not.toContain('changes nothing');
  });

  it('refuses a time after 24:00 in a schedule', async () => {
    const { attempt, block } = await open();
    block('Night', 'IoT', 'Staff');
    const schedule = { mode: 'EVERY_DAY', time_range_start: '22:00', time_range_end: '24:30' };
    const args = { policy: 'Night', updates: { schedule }, dry_run: true };
    expect((await attempt('update_firewall_policy', args)).error).toMatch(/a time such as 08:00/);
  });
});
