import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const SPEC = `
networks:
  - { name: Default, subnet: 192.168.1.0/24, purpose: corporate }
  - { name: Staff, vlan: 10, subnet: 192.168.10.1/24 }
  - { name: IoT, vlan: 20 }
  - { name: Guest, purpose: guest }
  - name: Cameras
    vlan: 40
  - name: Internet 1
  - name: Remote Staff
  - name: Contractors
wlans:
  - { name: Harbour, network: Staff, enabled: true, hide_ssid: false }
  - { name: Harbour IoT, network: IoT, wlan_band: 2g }
  - { name: Harbour Guest, is_guest: true, security: wpapsk }
port_forwards:
  - { name: NAS HTTPS, dst_port: 8443, fwd: 192.168.1.20 }
  - { name: Build SSH, enabled: false }
`;

describe('a drift spec', () => {
  const site = useSite(10);
  const audit = (spec_yaml: string) => site.run('audit_network_drift', { spec_yaml });

  it.for([
    ['as it is', SPEC],
    ['with a BOM and CRLF', `\ufeff${SPEC.replaceAll('\n', '\r\n')}`],
    ['in a Markdown fence', `\`\`\`yaml${SPEC}\`\`\``],
    ['with no-break spaces', SPEC.replace('Harbour IoT', 'Harbour\u00a0IoT')],
    ['in capitals', SPEC.toUpperCase()],
    ['with yes and no', SPEC.replaceAll('true', 'yes').replaceAll('false', 'No')],
    ['with quoted numbers', SPEC.replace(/vlan: (\d+)/g, 'vlan: " $1"')],
    ['with empty entries', SPEC.replace('wlans:', 'wlans:\n  -')],
    ['with hyphens in keys', SPEC.replace('hide_ssid', 'hide-ssid')],
  ])('is in sync %s', async ([, spec]) => {
    expect(await audit(spec!)).toMatchObject({ in_sync: true, drifts: [], not_compared: [] });
  });

  it('reports differences both ways', async () => {
    const spec = SPEC.replace('vlan: 20', 'vlan: 21')
      .replace('192.168.10.1/24', '192.168.10.254/24')
      .replace('name: Cameras', 'name: Lab')
      .replace('network: IoT', 'network: Staff')
      .replace('hide_ssid: false', 'hide_ssid: true');
    const { in_sync, drifts } = await audit(spec);
    expect(in_sync).toBe(false);
    expect(drifts.map(Object.values)).toEqual([
      ['vlan', 'staff', 'subnet', '192.168.10.254/24', '192.168.10.1/24'],
      ['vlan', 'iot', 'vlan', 21, 20],
      ['vlan', 'lab', '_resource', 'present', null],
      ['vlan', 'cameras', '_resource', null, 'present'],
      ['wlan', 'harbour', 'hide_ssid', true, false],
      ['wlan', 'harbour iot', 'network', 'Staff', 'IoT'],
    ]);
  });

  it('tells policies of one name apart by their zones, and leaves the built-in ones out', async () => {
    const policy = { name: 'Block IoT to Staff', action: 'block', source_zone: 'Hotspot' };
    await site.run('create_firewall_policy', { ...policy, destination_zone: 'DMZ' });
    const others =
      '{name: Block Known Scanners, index: 10000}, {name: Allow Guest Printing, protocol: TCP}';
    const spec = (items: string) => audit(`firewall_policies: [${others}, ${items}]`);
    const both = await spec(
      '{name: Block IoT to Staff, source_zone: hotspot, action: block}, {name: Block IoT to Staff, source_zone: Internal}',
    );
    expect(both).toMatchObject({ in_sync: true });
    expect((await spec('{name: Block IoT to Staff}')).drifts).toMatchObject([
      { field: '_duplicate', expected: 1, actual: 2 },
    ]);
  });

  it.for([
    [SPEC.replace('vlan: 20', 'vlna: 20'), "Unknown key 'vlna'. Did you mean 'vlan'?"],
    [SPEC.replace('wlans', 'wlan'), "Unknown section 'wlan'. Did you mean 'wlans'?"],
    [SPEC.replace('hide_ssid: false', 'x_passphrase: guess'), "Unknown key 'x_passphrase'"],
    ['firewall_rules: [{name: Any}]', 'This site uses zone policies'],
  ])('says what it did not compare (%#)', async ([spec, reason]) => {
    expect(await audit(spec!)).toMatchObject({
      in_sync: false,
      drifts: [],
      summary: expect.stringContaining(reason!),
      not_compared: [{ reason: expect.stringContaining(reason!) }],
    });
  });

  const laughs = Array.from(
    { length: 12 },
    (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`).join()}]`,
  );
  const keys = Array.from({ length: 20_000 }, (_, index) => `k${index}:`);

  it.for([
    ['nothing', '# later', /must be a mapping/],
    ['a mapping for a list', 'networks: {name: IoT}', /must be a list/],
    ['a repeated section', 'wlans: []\nWLANs: []', /twice/],
    ['tabs', 'networks:\n\t- name: IoT', /line 2/],
    ['an alias bomb', ['l0: &l0 [a]', ...laughs].join('\n'), /copies/],
    [
      'a merge bomb',
      `a: &a {k: [${'x,'.repeat(9000)}]}\nb: [${'{<<: *a},'.repeat(990)}]`,
      /copies/,
    ],
    ['a flood of aliases', `a: &a x\nnetworks: [${'*a,'.repeat(50_000)}]`, /1000 aliases/],
    ['a list that holds itself', 'networks: &a [*a]', /levels deep|alias/],
    ['deep brackets', `networks: ${'['.repeat(190_000)}`, /32 levels/],
    ['deep dashes', '- '.repeat(90_000), /32 levels/],
    ['a huge mapping', keys.join('\n'), /200 keys/],
  ] as const)('is refused if it holds %s', async ([, spec, message]) => {
    await expect(audit(spec)).rejects.toThrow(message);
  });
});

describe('a drift spec of legacy rules', () => {
  const site = useSite(9);

  it('reads addresses and ports in any spelling', async () => {
    const spec_yaml = `firewall_rules:
      - { name: Block IoT to Staff, action: DROP, ruleset: lan_in, src: any }
      - { name: Block Known Scanners, dst_port: 22 }
      - { name: Allow Guest Printing, dst: 192.168.10.22/32, dst_port: "9100, 631" }`;
    expect((await site.run('audit_network_drift', { spec_yaml })).drifts).toEqual([
      {
        resource_type: 'firewall_rule',
        name: 'block known scanners',
        field: 'dst_port',
        expected: 22,
        actual: null,
      },
    ]);
  });
});
