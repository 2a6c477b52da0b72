import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ConfigTools } from '../../src/modules/network/workflows/config/config.tools.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { useResetServer } from '../support/reset-server.js';
import { configTools } from './config-support.js';

const resetServer = useResetServer();
const tokens = {
  wifi: 'network/apply_config|network/update_wlan|network/update_switch_port',
  blind: 'network|!network/list_port_forwards|!network/list_networks',
  narrow:
    'network|!network/list_firewall_zones|!network/list_ap_groups|!network/list_bandwidth_groups',
};

async function open(profile: 9 | 10 = 10) {
  const server = await resetServer({ tokens, simulator: { profile } });
  const site = server.simulator.state.network.site;
  const row = (table: string, name: string): any => site.find(table, name, 'name');
  const edit = (work: () => unknown) => {
    work();
    server.app.get(ConsoleRegistry).refresh('default');
  };
  return { server, site, row, edit, ...configTools(server) };
}

const LAB = `
networks:
  - name: Lab
    vlan: 60
    subnet: 10.0.60.0/24
    dhcpd_dns_1: 9.9.9.9
    zone: Lab
firewall_zones:
  - name: Lab
wlans:
  - name: Lab
    network: Lab
    wpa_mode: WPA3
    passphrase: 0012345678
firewall_policies:
  - name: Lab to printer
    action: allow
    protocol: TCP
    source: {zone: Lab}
    destination: {zone: internal, ips: 192.168.10.22, port: 631}
dhcp_leases:
  - {mac: 02-00-00-0A-00-01, fixed_ip: 10.0.60.9, name: Scope}
`;

describe('apply_config', () => {
  it('makes what a short file states, only when asked, with one undo', async () => {
    const { server, row, plan, apply, exported } = await open();
    const before = await exported();
    const preview = await plan(LAB);
    expect(preview).toMatchObject({ dry_run: true, in_sync: false });
    expect(row('networkconf', 'Lab')).toBeUndefined();

    const { change_id } = await apply(LAB);
    const lab = row('networkconf', 'Lab');
    expect(lab).toMatchObject({
      ip_subnet: '10.0.60.1/24',
      vlan_enabled: true,
      dhcpd_enabled: true,
      dhcpd_start: '10.0.60.100',
      dhcpd_dns_enabled: true,
      firewall_zone_id: row('firewall/zone', 'Lab')._id,
    });
    expect(row('wlanconf', 'Lab')).toMatchObject({
      enabled: true,
      networkconf_id: lab._id,
      wpa3_support: true,
      x_passphrase: '0012345678',
    });
    expect(row('firewall-policies', 'Lab to printer').destination).toMatchObject({
      matching_target: 'IP',
      ips: ['192.168.10.22'],
      port_matching_type: 'SPECIFIC',
      port: '631',
    });
    expect(row('user', 'Scope')).toMatchObject({ mac: '02:00:00:0a:00:01', network_id: lab._id });
    expect(JSON.stringify(preview) + server.kept().join()).not.toContain('0012345678');

    for (const prune of [false, true]) {
      const text = prune ? await exported() : LAB;
      const again = await plan(text, { prune });
      expect(again.in_sync, JSON.stringify(again.changes)).toBe(true);
    }
    await server.run('undo_change', { change_id });
    expect(await exported()).toBe(before);
  });

  it('completes what people write as the plain tools do, and is then settled', async () => {
    const { site, row, plan, apply } = await open();
    const file = `
wlans: [{name: Slow, network: IoT, passphrase: slow-phrase, wlan_band: 2g}]
nat_rules: [{description: NTP, type: dnat, protocol: udp, in_interface: IoT, ip_address: 192.168.20.1, destination_filter: {port: 123}}]
acl_rules: [{name: No telnet, type: ipv4, action: block, traffic_source: {networks: [IoT]}, traffic_destination: {networks: [Staff]}}]
qos_rules: [{name: Slow IoT, objective: limit, upload_limit_kbps: 500, source: {networks: [IoT]}}]
port_profiles: [{name: Sensor, native_network: IoT, tagged_vlan_mgmt: block_all}]
switch_ports: [{device: Core Switch, port: 7, forward: disabled}]
port_forwards: [{name: Door, proto: tcp, dst_port: 4443, fwd: 192.168.1.20, fwd_port: 443}]
dns_records: [{key: nas.example.com, record_type: txt, value: 12}]
`;
    await apply(file);
    expect(site.find('nat', 'NTP', 'description')!.destination_filter).toMatchObject({
      filter_type: 'ADDRESS_AND_PORT',
    });
    expect(row('qos-rules', 'Slow IoT').source.matching_target).toBe('NETWORK');
    expect(row('portconf', 'Sensor').forward).toBe('native');
    expect(row('device', 'Core Switch').port_overrides.at(-1).port_security_enabled).toBe(true);
    expect((await plan(file)).in_sync).toBe(true);
    const { changes } = await plan(file, { prune: true });
    const edits = changes.filter(
      ({ line, fields }) => line > 0 && fields.some(({ secret }) => !secret),
    );
    expect(edits.filter(({ name }) => !/port [456]/.test(name))).toEqual([]);
  });

  it('shows each change by name, field and line', async () => {
    const { plan } = await open();
    const { changes } = await plan(
      'wlans:\n  - name: harbour\n    network: IoT\n    hide_ssid: yes',
    );
    expect(changes).toEqual([
      {
        ...{ action: 'update', section: 'wlans', name: 'Harbour', line: 2 },
        fields: [
          { field: 'network', before: 'Staff', after: 'IoT' },
          { field: 'hide_ssid', before: false, after: true },
        ],
      },
    ]);
  });

  it('leaves what the file leaves out, and with prune resets it within the sections', async () => {
    const { row, apply, parsed } = await open();
    const file = 'wlans:\n  - {name: Harbour Guest, hide_ssid: true}\n  - name: Harbour IoT';
    const { x_passphrase } = row('wlanconf', 'Harbour Guest');
    await apply(file);
    expect(row('wlanconf', 'Harbour Guest')).toMatchObject({ hide_ssid: true, is_guest: true });
    expect(row('wlanconf', 'Harbour')).toBeDefined();

    await apply(file, { prune: true });
    expect((await parsed('wlans')).wlans).toEqual([
      { name: 'Harbour Guest', network: 'Guest', hide_ssid: true },
      { name: 'Harbour IoT', network: 'IoT', wlan_bands: ['2g'], setting_preference: 'auto' },
    ]);
    expect(row('wlanconf', 'Harbour Guest').x_passphrase).toBe(x_passphrase);
    expect(row('portforward', 'NAS HTTPS')).toBeDefined();
  });

  it('with prune, renames the network that holds the VLAN of a new name', async () => {
    const { row, apply, exported } = await open();
    const { _id } = row('networkconf', 'IoT');
    const text = (await exported()).replace(/(name: |network: |\[)IoT(?=\n|])/g, '$1Things');
    expect((await apply(text, { prune: true })).changes).toHaveLength(1);
    expect(row('networkconf', 'Things')._id).toBe(_id);
  });

  it('switches off a flag that is on while the console leaves it out', async () => {
    const { row, edit, apply } = await open();
    edit(() => delete row('networkconf', 'IoT').internet_access_enabled);
    await apply('networks: [{name: IoT, internet_access_enabled: false}]');
    expect(row('networkconf', 'IoT').internet_access_enabled).toBe(false);
  });

  it('sets ports and settings, and prune returns the other ports to their defaults', async () => {
    const { apply, parsed } = await open();
    const switch_ports = [{ device: 'Core Switch', port: 7, name: 'Till', poe_mode: 'off' }];
    const settings = { leds: { led_enabled: false }, teleport: { enabled: true } };
    await apply(JSON.stringify({ switch_ports, settings }), { prune: true });
    const after = await parsed('switch_ports', 'settings.leds', 'settings.teleport');
    expect(after).toEqual({ switch_ports, settings });
  });

  it('makes every sort of record again from an export', async () => {
    const { apply, exported } = await open();
    const text = await exported();
    const kept = /^(networks|wlans|settings|radius_\w+|dynamic_dns)$/;
    const emptied = Object.keys(parse(text)).filter((section) => !kept.test(section));
    await apply(emptied.map((section) => `${section}: []`).join('\n'), { prune: true });
    expect(await exported()).not.toContain('NAS');
    await apply(text);
    expect(await exported()).toBe(text);
  });

  it('keeps the order of policies, and swaps legacy rules', async () => {
    const zoned = await open();
    const sides = 'action: BLOCK, source: {zone: DMZ}, destination: {zone: Internal}';
    const policies = (...names: string[]) =>
      `firewall_policies:\n${names.map((name) => `- {name: ${name}, ${sides}}\n`).join('')}`;
    await zoned.apply(policies('A', 'B', 'C'));
    const { _id } = Object.assign(zoned.row('firewall-policies', 'A'), { from_next_year: 'x' });
    const { changes } = await zoned.plan(policies('C', 'A'));
    expect(changes).toMatchObject([
      { fields: [{ before: ['A', 'B', 'C'], after: ['C', 'A', 'B'] }] },
    ]);
    let change = await zoned.apply(policies('C', 'D', 'A', 'B'));
    for (const _ of ['undo', 'redo'])
      change = await zoned.server.run('undo_change', { change_id: change.change_id });
    expect(zoned.row('firewall-policies', 'A')).toMatchObject({ _id, from_next_year: 'x' });
    const { firewall_policies } = await zoned.parsed('firewall_policies');
    expect(
      firewall_policies
        .slice(0, 4)
        .map(({ name }) => name)
        .join(''),
    ).toBe('CDAB');

    const { apply, row } = await open(9);
    const rules = (...names: string[]) =>
      JSON.stringify({
        firewall_rules: names.map((name, n) => ({
          name,
          ruleset: 'WAN_OUT',
          action: 'drop',
          rule_index: 20100 + n,
        })),
      });
    await apply(rules('A', 'B'));
    await apply(rules('B', 'A'));
    expect(Number(row('firewallrule', 'A').rule_index)).toBe(20101);
  });

  it('tells records of one name apart, and stays settled once one is edited', async () => {
    const { site, edit, exported, apply, plan, error, row } = await open();
    edit(() => {
      const twin = { ...row('firewallgroup', 'Known Scanners'), _id: site.newId() };
      site.rows('firewallgroup').push({ ...twin, group_members: ['198.51.100.200'] });
    });
    const text = await exported();
    expect(text).toContain('ip_group: Known Scanners (1)');
    const edited = text.replace('198.51.100.0/25', '203.0.113.0/25');
    expect((await plan(edited, { prune: true })).steps).toHaveLength(1);
    await apply(edited, { prune: true });
    expect((await plan(edited, { prune: true })).in_sync).toBe(true);
    expect(await error('firewall_groups: [{name: Known Scanners, members: [10.0.0.1]}]')).toContain(
      "label: 'Known Scanners (1)' or 'Known Scanners (2)'",
    );
  });

  it('follows namesakes whose labels have shifted since the export', async () => {
    const { apply, plan } = await open();
    const forwards = (fwd_port: number, ...numbers: number[]) =>
      JSON.stringify({
        port_forwards: numbers.map((n) => ({
          ...{ name: 'Twin', label: `Twin (${n})`, proto: 'tcp' },
          ...{ dst_port: 8000 + n, fwd: '192.168.1.20', fwd_port },
        })),
      });
    await apply(forwards(80, 2, 3));
    const { changes } = await plan(forwards(81, 2, 3));
    expect(changes.map(({ fields }) => fields.map(({ field }) => field))).toEqual([
      ['fwd_port'],
      ['fwd_port'],
    ]);
  });

  it('with prune, leaves a record that is listed by its name alone as it is', async () => {
    const { row, edit, plan } = await open();
    edit(() => (row('firewall-policies', 'Block IoT to Staff').index = 40_000));
    const names = ['Block IoT to Staff', 'Block Known Scanners', 'Allow Guest Printing'];
    const file = JSON.stringify({
      firewall_policies: names.map((name) => ({ name })),
      client_groups: [{ name: 'Shared Equipment' }],
    });
    expect((await plan(file, { prune: true })).changes).toEqual([]);
  });

  it('changes nothing when the export or the plan is made with a narrow token', async () => {
    const { server, exported, plan } = await open();
    const narrow = { as: 'narrow' };
    expect((await plan(await exported({}, narrow), { prune: true })).changes).toEqual([]);
    const args = { config_yaml: await exported({ sections: ['wlans'] }), prune: true };
    expect((await server.run('apply_config', args, narrow)).changes).toEqual([]);
  });

  it.each(['${HOME}', '$${a} ${', 'Guest password:', 'true', '007', '- a: #b', 'x\u2028\u001by'])(
    'carries the name %j through a file',
    async (name) => {
      const { row, edit, exported, apply } = await open();
      edit(() => (row('firewall-policies', 'Block IoT to Staff').name = name));
      const text = await exported({ sections: ['firewall_policies'] });
      await apply('firewall_policies: []', { prune: true });
      await apply(text);
      expect(row('firewall-policies', name)).toBeDefined();
    },
  );

  it('writes a stated secret without saying whether it differs', async () => {
    const { row, plan, apply } = await open();
    const file = (passphrase: string) =>
      JSON.stringify({ wlans: [{ name: 'Harbour', passphrase }] });
    const right = await plan(file(row('wlanconf', 'Harbour').x_passphrase));
    expect(await plan(file('a wrong guess'))).toEqual(right);
    expect(right.in_sync).toBe(true);
    await apply(file('a new passphrase'));
    expect(row('wlanconf', 'Harbour').x_passphrase).toBe('a new passphrase');
  });

  it.each([
    ['netwroks: []', "line 1: Unknown section 'netwroks'. Did you mean 'networks'?"],
    [
      'wlans:\n- name: Harbour\n  hide_sid: true',
      "line 3: Unknown key 'hide_sid'. Did you mean 'hide_ssid'?",
    ],
    ['wlans:\n- name: Harbour\n  network: Staf', /line 3: .* Did you mean 'Staff'\?/],
    ['wlans:\n- name: Harbour\n  enabled: maybe', 'line 3: enabled must be true or false.'],
    ['wlans:\n- name: New\n  network: IoT', /line 2: .*needs its passphrase/],
    ['wlans:\n- name: Harbour\n  passphrase: ${HOME}', 'line 3: The server fills in no variables'],
    ['wlans:\n- name: Harbour\n  passphrase: "[REDACTED]"', /line 3: .*placeholder/],
    ['wlans:\n- name: Harbour\n- name: harbour', 'line 3: This WLAN is already on line 2'],
    [
      'firewall_policies:\n- {name: A, schedule: {time_all_day: true}}',
      /line 2: Give schedule.mode/,
    ],
    ['wlans:\n- {name: New, security: open}', /line 2: .*WLAN's network cannot be empty/],
    ['wlans:', 'line 1: wlans must be a list'],
    ['wlans:\n  -\n', 'line 1: wlans must be a list'],
    ['networks:\n- name: Guest\n  zone:', 'line 3: zone has no default'],
    ['\nnetworks:\n- {name: B, vlan: 20, subnet: 10.9.0.0/24}', /line 3: .*VLAN 20 is taken/],
    ['switch_ports:\n- {device: Core Swich, port: 1}', /line 2: .*'Core Switch'/],
    ['switch_ports:\n- {device: Core Switch, port: 55}', /line 2: .*no port 55/],
    ['firewall_rules:\n- name: A', 'line 1: This site has no firewall_rules'],
    [
      'radius_profiles:\n- name: Default\n  auth_servers: [{ip: 10.0.0.1}]',
      /line 2: .*give the secret/,
    ],
    [`a: ${'['.repeat(40)}`, 'nests more than'],
    [`a: &a x\nb: [${'*a,'.repeat(1001)}]`, 'aliases'],
    ['#'.repeat(2_000_001), 'at most 2000000'],
  ])('refuses file %#', async (file, message) => {
    expect(await (await open()).error(file)).toMatch(message);
  });

  it('is one call of a set, and can name what an earlier call makes', async () => {
    const { server, row } = await open();
    const config_yaml = 'wlans: [{name: Harbour, network: Lab}]';
    const changes = [
      { tool: 'create_vlan', arguments: { name: 'Lab', vlan_id: 60, subnet: '10.0.60.0/24' } },
      { tool: 'apply_config', arguments: { config_yaml } },
    ];
    await server.run('apply_changes', { changes, dry_run: false });
    expect(row('wlanconf', 'Harbour').networkconf_id).toBe(row('networkconf', 'Lab')._id);
  });

  it('is followed in a set by a new order that knows its policies', async () => {
    const { server, parsed } = await open();
    const sides = 'action: BLOCK, source: {zone: DMZ}, destination: {zone: Internal}';
    const config_yaml = `firewall_policies: [{name: A, ${sides}}, {name: B, ${sides}}]`;
    const changes = [
      { tool: 'apply_config', arguments: { config_yaml } },
      { tool: 'reorder_firewall_policies', arguments: { order: ['B'] } },
    ];
    await server.run('apply_changes', { changes, dry_run: false });
    const { firewall_policies } = await parsed('firewall_policies');
    expect(firewall_policies.slice(0, 2)).toMatchObject([{ name: 'B' }, { name: 'A' }]);
  });

  it('does nothing if one part cannot be done', async () => {
    const { server, error } = await open();
    const file = 'port_forwards: []\nfirewall_groups: []';
    expect(await error(file, { prune: true, dry_run: false })).toMatch(
      /line 2: Cannot prune firewall group 'Known Scanners'.*in use/,
    );
    expect(server.simulator.requests.filter(({ write }) => write)).toEqual([]);
  });

  it("needs the grant of each step's plain tool", async () => {
    const { error } = await open();
    const as = (file: string, prune = false) => error(file, { prune }, { as: 'wifi' });
    expect(await as('wlans: [{name: Harbour, hide_ssid: true}]')).toBeUndefined();
    expect(await as('wlans: []', true)).toMatch('may not');
    expect(await as('switch_ports: [{device: Core Switch, port: 7, name: A}]')).toBeUndefined();
    expect(await as('switch_ports: [{device: Core Switch, port: 7, poe_mode: off}]')).toMatch(
      'may not',
    );
  });
});

describe('export_config', () => {
  it('leaves out what the caller may not list, and says so', async () => {
    const { server, error } = await open();
    const { config_yaml, left_out } = await server.run('export_config', {}, { as: 'blind' });
    expect(Object.keys(left_out)).toEqual(['networks', 'port_forwards']);
    expect(config_yaml).toContain('# Left out: port_forwards.');
    expect(config_yaml).not.toMatch(/NAS HTTPS|Cameras/);
    expect(await error(config_yaml, { prune: true }, { as: 'blind' })).toBeUndefined();
    expect(await error('port_forwards: []', {}, { as: 'blind' })).toMatch('may not list');
    expect(
      await error('wlans: [{name: Harbour, network: Cameraz}]', {}, { as: 'blind' }),
    ).not.toMatch('Cameras');
  });

  it('names a list that the console lacks, and fails while the console lists no network', async () => {
    const { server } = await open();
    server.simulator.faults.add({ path: 'qos-rules', status: 404 });
    expect(Object.keys((await server.run('export_config')).left_out)).toEqual(['qos_rules']);
    const starting = await open();
    starting.site.rows('networkconf').length = 0;
    await expect(starting.exported()).rejects.toThrow('lists no network');
  });

  it('does not depend on the order in which the console lists records', async () => {
    const { site, edit, exported } = await open();
    const before = await exported();
    edit(() =>
      ['networkconf', 'wlanconf', 'firewallgroup', 'user'].map((table) =>
        site.rows(table).reverse(),
      ),
    );
    expect(await exported()).toBe(before);
  });

  it('fits the published schema, which marks a misspelt key', async () => {
    const { server, exported } = await open();
    const schema = server.app.get(ConfigTools).schema();
    await expect(`${JSON.stringify(schema)}\n`).toMatchFileSnapshot(
      '../../docs/config.schema.json',
    );
    const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
    expect(validate(parse(await exported())) || validate.errors).toBe(true);
    expect(validate(parse('wlans: [{name: A, hide_ssid: "${HIDE}"}]'))).toBe(true);
    expect(validate(parse('wlans: [{name: A, hide_sid: true}]'))).toBe(false);
  });
});
