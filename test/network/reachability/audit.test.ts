import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../../src/testing/index.js';
import { FIREWALLS, useSite } from './support.js';

const open = useSite();

const forward =
  (name: string, port: string, fields?: object) =>
  ({ add }) =>
    add('portforward', {
      name,
      enabled: true,
      proto: 'tcp',
      src: 'any',
      pfwd_interface: 'wan',
      fwd: '192.168.1.21',
      dst_port: '40000',
      fwd_port: port,
      ...fields,
    });
const wlan =
  (name: string, fields: object) =>
  ({ site }) =>
    Object.assign(site.find('wlanconf', name, 'name'), fields);
const setting = (key: string, fields: object) => (site) =>
  site.setting(key)
    ? Object.assign(site.setting(key), fields)
    : site.site.rows('setting').push({ key, _id: site.site.newId(), ...fields });
const policy =
  (name: string, from: string, to: string, fields?: object) =>
  ({ add, site }) =>
    add('firewall-policies', {
      name,
      action: 'ALLOW',
      schedule: { mode: 'ALWAYS' },
      source: { zone_id: site.idOf('firewall/zone', from) },
      destination: { zone_id: site.idOf('firewall/zone', to) },
      ...fields,
    });
const rule =
  (name: string, ruleset: string) =>
  ({ add }) =>
    add('firewallrule', {
      name,
      ruleset,
      enabled: true,
      action: 'accept',
      protocol: 'all',
      rule_index: 20_050,
    });

/** What to break, and the finding: its check, severity, part of its subject, and whether a call fixes it. */
type Case = [
  what: string,
  arrange: (site: any) => unknown,
  check: string,
  severity: string,
  subject: string,
  hasFix: boolean,
];

const ON_BOTH: Case[] = [
  [
    'Remote Desktop behind an odd port',
    forward('Desk', '3389'),
    'internet_exposure',
    'high',
    'Desk',
    true,
  ],
  [
    'cameras that reach the office',
    ({ network }) => Object.assign(network('Staff'), { name: 'IoT 2' }),
    'cameras_and_iot',
    'medium',
    "'Cameras'",
    true,
  ],
  ['DNS over TLS past a filter', () => {}, 'dns_bypass', 'low', 'Guest', true],
  [
    'a repeated block',
    ({ block }) => block('Again', 'IoT', 'Staff'),
    'dead_rules',
    'low',
    'Again',
    true,
  ],
];

const ON_LEGACY: Case[] = [
  ['an open gateway', rule('Admin', 'WAN_LOCAL'), 'internet_exposure', 'high', 'Admin', true],
  ['an allow for all guests', rule('Hole', 'GUEST_IN'), 'isolation', 'high', 'Hole', true],
  [
    'a block that lacks its IPv6 twin',
    ({ giveIpv6 }) => giveIpv6('IoT', 'Staff'),
    'ipv6_bypass',
    'medium',
    'Block IoT',
    false,
  ],
];

const ON_ZONES: Case[] = [
  [
    'Remote Desktop for one office',
    forward('Desk', '3389', { src: '203.0.113.64/28' }),
    'internet_exposure',
    'medium',
    'Desk',
    true,
  ],
  [
    'an open network',
    policy('Wide', 'External', 'Internal'),
    'internet_exposure',
    'high',
    'Wide',
    true,
  ],
  [
    'an open gateway',
    policy('Admin', 'External', 'Gateway'),
    'internet_exposure',
    'high',
    'Admin',
    true,
  ],
  [
    'an allow for all guests',
    policy('Hole', 'Hotspot', 'Internal'),
    'isolation',
    'high',
    'Hole',
    true,
  ],
  [
    'an isolated network that reaches the gateway',
    ({ call }) =>
      call('update_vlan', { network_id: 'IoT', updates: { network_isolation_enabled: true } }),
    'isolation',
    'low',
    'IoT',
    true,
  ],
  [
    'a guest network by name alone',
    ({ network }) => Object.assign(network('Cameras'), { name: 'Visitors' }),
    'guest_isolation',
    'high',
    'Visitors',
    true,
  ],
  [
    'guests on the staff network',
    wlan('Harbour', { name: 'Lobby Guests', l2_isolation: true }),
    'guest_isolation',
    'medium',
    'Lobby',
    true,
  ],
  [
    'guests who see each other',
    wlan('Harbour Guest', { l2_isolation: false }),
    'guest_isolation',
    'low',
    'Harbour Guest',
    true,
  ],
  [
    'an IPv4 block',
    ({ giveIpv6, block }) => [
      giveIpv6('Cameras', 'Staff'),
      block('Half', 'Cameras', 'Staff', { ip_version: 'IPV4' }),
    ],
    'ipv6_bypass',
    'medium',
    'Half',
    true,
  ],
  [
    'a hidden block',
    (site) => [
      policy('Wide', 'Internal', 'Internal')(site),
      site.block('Late', 'Cameras', 'Staff'),
    ],
    'dead_rules',
    'medium',
    'Late',
    false,
  ],
  ['open Wi-Fi', wlan('Harbour', { security: 'open' }), 'wifi', 'high', "'Harbour'", false],
  ['WPA1', wlan('Harbour', { wpa_mode: 'wpa1' }), 'wifi', 'high', "'Harbour'", true],
  [
    'a common passphrase',
    wlan('Harbour', { x_passphrase: 'Harbour2027' }),
    'wifi',
    'medium',
    "'Harbour'",
    false,
  ],
  [
    'a camera among laptops',
    ({ site }) => Object.assign(site.find('user', 'maya-phone', 'hostname'), { dev_cat: 9 }),
    'cameras_and_iot',
    'medium',
    'Staff',
    false,
  ],
  ['UPnP', setting('usg', { upnp_enabled: true }), 'upnp', 'medium', 'UPnP', true],
  [
    'a default community',
    setting('snmp', { enabled: true, community: 'public' }),
    'snmp',
    'high',
    'SNMP',
    true,
  ],
  ['device SSH', setting('mgmt', { x_ssh_enabled: true }), 'ssh', 'low', 'SSH', false],
  [
    'no intrusion prevention',
    setting('ips', { ips_mode: 'disabled' }),
    'intrusion_prevention',
    'medium',
    'intrusion',
    true,
  ],
  [
    'no backups',
    setting('super_mgmt', { autobackup_enabled: false }),
    'backups',
    'medium',
    'backups',
    true,
  ],
  [
    'a model without updates',
    ({ site }) => Object.assign(site.find('device', 'Core Switch', 'name'), { model_in_eol: true }),
    'firmware',
    'medium',
    'Core Switch',
    false,
  ],
];

describe.each(FIREWALLS)('audit_security on %s', (_, profile) => {
  it('finds nothing high on an ordinary site, and gives evidence, the gravest first', async () => {
    const { call } = await open(profile);
    const { findings, summary, not_checked } = await call('audit_security');
    expect(summary).toMatch(/^Findings: 0 high, /);
    expect([...new Set(findings.map(({ severity }) => severity))]).toEqual([
      'medium',
      'low',
      'info',
    ]);
    expect(findings.filter(({ evidence }) => evidence.length === 0)).toEqual([]);
    expect(not_checked.map(({ check }) => check)).toEqual(['other']);
  });

  it.each([...ON_BOTH, ...(profile === 9 ? ON_LEGACY : ON_ZONES)])(
    'finds %s',
    async (_what, arrange, check, severity, subject, hasFix) => {
      const site = await open(profile);
      await arrange(site);
      const find = async () =>
        (await site.call('audit_security')).findings.find(
          (each) =>
            each.check === check && each.severity === severity && each.subject.includes(subject),
        );
      const found = await find();
      expect(found && !!found.fix).toBe(hasFix);
      if (!hasFix) return;
      await site.call(found.fix.tool, found.fix.arguments);
      expect(await find()).toBeUndefined();
    },
  );
});

describe('audit_security', () => {
  it('gives calls that take ports and old firmware off the list', async () => {
    const { call } = await open();
    const read = async () =>
      (await call('audit_security')).findings.filter(({ check }) =>
        ['ports', 'firmware'].includes(check),
      );
    for (const { fix } of await read()) await call(fix.tool, fix.arguments);
    expect((await read()).flatMap(({ evidence }) => evidence)).toEqual([
      'Ports that tag all VLANs: 7, 10.',
      'Ports without a link now: 12-23.',
      'Ports without a link now: 4-8.',
    ]);
  });

  it('reports the guardrails that are broken or name nothing', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'guardrails-'));
    const file = join(folder, 'guardrails.yaml');
    const never = [
      { name: 'Cameras stay in', from: 'Cameras', to: 'Staff' },
      { name: 'No remote desktop', from: 'internet', to: 'any', port: 3389 },
      { name: 'Lab stays in', from: 'Lab', to: 'Staff' },
    ];
    writeFileSync(file, JSON.stringify({ never }));
    const server = await startTestServer({ env: { MCP_UNIFI_GUARDRAILS_FILE: file } });
    onTestFinished(async () => {
      await server.close();
      rmSync(folder, { recursive: true });
    });
    const { findings } = await server.run('audit_security');
    expect(findings.filter(({ check }) => check === 'guardrails')).toMatchObject([
      {
        severity: 'high',
        subject: "guardrail 'Cameras stay in'",
        evidence: [expect.stringContaining('can reach')],
      },
      { severity: 'medium', subject: "guardrail 'Lab stays in'" },
    ]);
  });

  it('reviews every site, from a least severity', async () => {
    const { call } = await open();
    const { findings, controllers } = await call('audit_security', {
      controller: '*',
      severity: 'medium',
    });
    expect([
      ...new Set(findings.map(({ controller, severity }) => `${controller} ${severity}`)),
    ]).toEqual(['default medium']);
    expect(controllers[0].summary).toMatch(/[1-9]\d* low/);
  });

  it('says what a failed list kept it from checking, and checks the rest', async () => {
    const { call, server } = await open();
    server.simulator.faults.add({ path: /\/acl-rules$/, status: 403 });
    const review = await call('audit_security');
    expect(review.complete).toBe(false);
    expect(review.summary).toContain('Not checked: guardrails, internet_exposure, isolation');
    expect(review.findings.map(({ check }) => check)).toContain('firmware');
  });

  it('shows neither secrets nor what the caller may not list', async () => {
    const site = await open();
    forward('Desk', '3389')(site);
    wlan('Harbour', { x_passphrase: 'Harbour2027' })(site);
    expect(JSON.stringify(await site.call('audit_security'))).not.toContain('Harbour2027');
    const review = await site.call('audit_security', {}, 'no-forwards');
    expect(JSON.stringify(review)).not.toMatch(/'Desk'|3389|NAS HTTPS|Harbour|Remote Staff/);
    expect(review.not_checked).toContainEqual({
      check: 'wifi',
      reason: 'list_wlans is denied to this client.',
    });
    expect(review.findings[0]).toMatchObject({
      severity: 'high',
      subject: 'a rule that this client may not list',
    });
  });
});
