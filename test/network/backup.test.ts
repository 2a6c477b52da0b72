import { readFileSync } from 'node:fs';
import { mapValues, omit } from 'es-toolkit/object';
import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const fixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8');

function useBackups(...args: Parameters<typeof useSite>) {
  const site = useSite(...args);
  const text = (backup) => (typeof backup === 'string' ? backup : JSON.stringify(backup));
  return Object.assign(site, {
    backup: () => site.run('backup_config'),
    plan: (backup) => site.run('restore_config', { backup_json: text(backup) }),
    restore: (backup) => site.run('restore_config', { backup_json: text(backup), dry_run: false }),
    snapshot: () => site.server.simulator.snapshot(),
  });
}

const only = (resources: object) => ({ schema: '1', resources });
const lines = (plan) => plan.map(({ action, type, name }) => `${action} ${type} ${name}`);

describe.each([9, 10, 11] as const)('on Network %i', (profile) => {
  const site = useBackups(profile);
  const firewall = (name: string) =>
    profile === 9
      ? site.run('delete_firewall_rule', { rule_id: name })
      : site.run('delete_firewall_policy', { policy: name });

  it('a backup holds no secret, and asks for no change of its own site', async () => {
    const backup = await site.backup();
    expect(JSON.stringify(backup)).not.toMatch(/simulated-|site_id/);
    expect(backup).toMatchObject({ schema: '1', controller: 'default', secrets_stripped: true });
    expect(await site.plan(backup)).toMatchObject({ dry_run: true, would_apply: [], warnings: [] });
    expect(await site.restore(backup)).toMatchObject({ applied: [] });
  });

  it('a restore takes back edits, additions and deletions, and can be undone', async () => {
    const [backup, original] = [await site.backup(), site.snapshot()];
    const [lease] = await site.run('list_dhcp_leases');
    await site.run('create_vlan', { name: 'Annex', vlan_id: 70, subnet: '10.0.70.0/24' });
    await site.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { name: 'Quay', networkconf_id: 'Annex' },
    });
    await site.run('update_vlan', { network_id: 'IoT', updates: { domain_name: 'iot.example' } });
    await site.run('update_port_forward', {
      forward_id: 'NAS HTTPS',
      updates: { src: '203.0.113.0/24' },
    });
    await site.run('delete_static_dhcp_lease', { lease_id: lease.mac });
    await firewall('Block Known Scanners');
    await site.run('delete_firewall_group', { group_id: 'Known Scanners' });
    const edited = site.snapshot();

    let restored;
    const sent = await site.writesOf(async () => (restored = await site.restore(backup)));
    expect(restored).toMatchObject({
      not_applied: [],
      warnings: [
        "These fields are not restored: port forward 'NAS HTTPS' (src_limiting_type).",
        expect.stringContaining('Anyone on the internet can reach'),
      ],
    });
    expect(JSON.stringify(sent)).not.toContain('REDACTED');
    expect(site.snapshot()).toEqual(original);
    await site.undo(restored);
    expect(site.snapshot()).toEqual(edited);

    for (let nth = 1; nth <= sent.length; nth += 1) {
      site.server.simulator.faults.failWrite(nth);
      await expect(site.restore(backup)).rejects.toThrow(/rolled_back/);
      site.server.simulator.faults.clear();
      expect(site.snapshot()).toEqual(edited);
    }
    await site.restore(backup);
  }, 120_000);

  it('a WLAN that is made again is off, on its new network, with a passphrase nobody knows', async () => {
    const backup = await site.backup();
    await site.run('delete_wlan', { wlan_id: 'Harbour IoT' });
    await firewall('Block IoT to Staff');
    await site.run('delete_vlan', { network_id: 'IoT' });
    const { warnings, not_applied } = await site.restore(backup);
    expect(not_applied).toEqual([]);
    expect(warnings.join()).toMatch(/no secrets.*Harbour IoT/);
    const { _id } = site.row('networkconf', 'IoT');
    expect(site.row('wlanconf', 'Harbour IoT')).toMatchObject({
      enabled: false,
      networkconf_id: _id,
      x_passphrase: expect.stringMatching(/^not-set-[\w-]{32}$/),
    });
    expect((await site.plan(backup)).would_apply).toEqual([]);
    const on = { wlan_id: 'Harbour IoT', updates: { enabled: true } };
    expect(await site.refusal('update_wlan', on)).toMatch(/without its passphrase/);
    await site.run('update_wlan', { ...on, updates: { enabled: true, password: 'green-teapot' } });
    const rule = site.row(
      profile === 9 ? 'firewallrule' : 'firewall-policies',
      'Block IoT to Staff',
    );
    expect(JSON.stringify([rule, site.state().rows('trafficrules')]).split(_id)).toHaveLength(3);
  });

  it("the first release's backup still restores", async () => {
    const backup = fixture('backup-schema-1');
    const { not_applied } = await site.restore(backup);
    expect(not_applied.filter(({ action }) => action === 'blocked')).toEqual([]);
    expect(site.row('wlanconf', 'Workshop').networkconf_id).toBe(
      site.row('networkconf', 'Workshop')._id,
    );
    expect(site.row('portforward', 'Printer :631')).toMatchObject({ fwd: '10.0.50.20' });
    expect(site.row('user', '02:00:00:aa:bb:01', 'mac')).toMatchObject({
      name: 'Printer',
      use_fixedip: true,
    });
    // A legacy site keeps its rules, of which a backup with zones says nothing.
    const [table, name] =
      profile === 9
        ? ['firewallrule', 'Block Known Scanners']
        : ['firewall-policies', 'Allow Printer'];
    expect(site.row(table, name)).toBeDefined();
  });
});

describe('a restore', () => {
  const site = useBackups(10);

  it('puts policies back in their order, and so does its undo', async () => {
    const policy = { action: 'block', source_zone: 'DMZ', destination_zone: 'VPN' };
    const add = (name) =>
      site.run('create_firewall_policy', {
        ...policy,
        name,
        source_addresses: [`10.9.0.${name.charCodeAt(0)}`],
      });
    const remove = (name) => site.run('delete_firewall_policy', { policy: name });
    const order = () =>
      site
        .state()
        .rows('firewall-policies')
        .filter(({ name }) => String(name).length === 1)
        .sort((a, b) => Number(a.index) - Number(b.index))
        .map(({ name }) => name)
        .join('');
    for (const name of 'ABCDE') await add(name);
    const backup = await site.backup();
    for (const name of 'ABCD') await remove(name);
    for (const name of 'DXB') await add(name);
    expect(order()).toBe('EDXB');
    const restored = await site.restore(backup);
    expect(order()).toBe('ABCDE');
    await site.undo(restored);
    expect(order()).toBe('EDXB');
  });

  it('writes a secret that was typed into the backup, without telling whether it was right', async () => {
    const { resources } = await site.backup();
    const withSecret = (x_passphrase) =>
      only({
        wlans: resources.wlans.map((wlan) =>
          wlan.name === 'Harbour' ? { ...wlan, x_passphrase } : wlan,
        ),
      });
    const [right, wrong] = [
      await site.plan(withSecret('simulated-tide-lantern')),
      await site.plan(withSecret('typed-by-hand')),
    ];
    expect(right).toEqual(wrong);
    await site.restore(withSecret('typed-by-hand'));
    expect(site.row('wlanconf', 'Harbour').x_passphrase).toBe('typed-by-hand');
    expect(JSON.stringify(await site.server.auditEntries())).not.toContain('typed-by-hand');
  });

  it('says what it cannot do, and does the rest', async () => {
    const { resources } = await site.backup();
    const { would_apply, warnings } = await site.plan(
      only({
        networks: [
          ...resources.networks.map((network) => ({
            ...network,
            mdns_enabled: network.name !== 'IoT' && network.mdns_enabled,
          })),
          { _id: 'n1', name: 'Clash', purpose: 'corporate', vlan_enabled: true, vlan: 20 },
        ],
        port_profiles: [
          ...resources.port_profiles,
          { name: 'Uses it', native_networkconf_id: 'n1' },
          { name: 'Fine' },
        ],
        firewall_rules: [{ name: 'Old', ruleset: 'LAN_IN', action: 'drop' }],
      }),
    );
    expect(lines(would_apply).sort()).toEqual([
      'blocked networks Clash',
      'blocked port_profiles Uses it',
      'create port_profiles Fine',
      'skip firewall_rules Old',
      'update networks mDNS',
    ]);
    expect(JSON.stringify(would_apply)).toMatch(/VLAN 20 is taken.*needs network 'Clash'/);
    expect(warnings.join()).toContain("network 'Clash'");
  });

  it('keeps the policies of a site that has moved to zones since the backup', async () => {
    const backup = only({ firewall_rules: [], firewall_policies: [], firewall_zones: [] });
    expect((await site.plan(backup)).would_apply).toEqual([]);
  });

  it('keeps them too once the zones are edited out of that backup', async () => {
    for (const firewall_rules of [[], [{ name: 'Old', ruleset: 'LAN_IN', action: 'drop' }]]) {
      const { would_apply } = await site.plan(only({ firewall_rules, firewall_policies: [] }));
      expect(would_apply.filter(({ action }) => action !== 'skip')).toEqual([]);
    }
  });

  it('leaves a network in its zone if the backup is from before zones', async () => {
    const backup = await site.backup();
    const networks = backup.resources.networks.map((held) => omit(held, ['firewall_zone_id']));
    expect((await site.plan({ ...backup, ...only({ networks }) })).would_apply).toEqual([]);
  });

  it('does not save policies that the console would not list as none', async () => {
    site.server.simulator.faults.add({ path: 'firewall-policies', status: 404 });
    await expect(site.backup()).rejects.toThrow('firewall-policies');
  });

  it('leaves a WAN alone whose PPPoE password it does not have', async () => {
    const pppoe = { wan_type: 'pppoe', wan_username: 'line', x_wan_password: '[REDACTED]' };
    const networks = (await site.backup()).resources.networks.map((held) =>
      held.name === 'Internet 1' ? { ...held, ...pppoe } : held,
    );
    expect((await site.plan(only({ networks }))).would_apply).toMatchObject([
      { action: 'blocked', reason: expect.stringContaining('x_wan_password') },
    ]);
  });

  it('refuses a copied record that kept the id of its original', async () => {
    const { networks } = (await site.backup()).resources;
    const copy = { ...networks.find(({ name }) => name === 'IoT'), name: 'Copy', vlan: 77 };
    const backup_json = JSON.stringify(only({ networks: [...networks, copy] }));
    expect(await site.refusal('restore_config', { backup_json })).toMatch(/the same id/);
  });

  it('warns of a backup from another site whose controller has the same name', async () => {
    const networks = [{ _id: 'elsewhere', name: 'Default' }];
    const { warnings } = await site.plan(only({ networks, port_forwards: [] }));
    expect(warnings.join()).toMatch(/another site.*NAS HTTPS/);
  });

  it.for([
    [true, {}],
    [true, { source_network_ids: ['Staff'], protocol: 'tcp', destination_ports: '400-500' }],
    [true, { source_addresses: ['127.0.0.0/8'] }],
    [false, { source_network_ids: ['IoT'] }],
    [false, { protocol: 'tcp', destination_ports: '22' }],
    [false, { destination_zone: 'External' }],
    [false, { connection_states: ['INVALID'] }],
    [false, { action: 'allow' }],
  ] as const)('cuts the server off (%s) with a policy of %j', async ([expected, args]) => {
    site.seatServerAs('maya-laptop');
    const block = {
      name: 'Block',
      action: 'block',
      source_zone: 'Internal',
      destination_zone: 'Gateway',
    };
    await site.run('create_firewall_policy', { ...block, ...args });
    const backup = await site.backup();
    await site.run('delete_firewall_policy', { policy: 'Block' });
    const { impact } = await site.plan(backup);
    expect(impact.cuts_off_server !== undefined).toBe(expected);
  });

  it('reads numbers and flags that an editor has made text', async () => {
    const { resources } = await site.backup();
    const plan = async (edit) => {
      const networks = resources.networks.map((held) =>
        held.name === 'IoT' ? { ...held, ...edit } : held,
      );
      return (await site.plan(`\`\`\`json\n${JSON.stringify(only({ networks }))}\n\`\`\``))
        .would_apply;
    };
    expect(await plan({ dhcpd_leasetime: '3600', enabled: 'false', is_nat: 'true' })).toEqual([
      expect.objectContaining({ payload: { dhcpd_leasetime: 3600, enabled: false } }),
    ]);
    expect(await plan({ dhcpd_leasetime: 'n/a' })).toMatchObject([
      { action: 'blocked', reason: 'dhcpd_leasetime must be a number, not "n/a".' },
    ]);
  });

  it('reads a backup with a BOM, CRLF and indents', async () => {
    const text = `\ufeff${JSON.stringify(await site.backup(), null, 2).replaceAll('\n', '\r\n')}\r\n`;
    expect((await site.plan(text)).would_apply).toEqual([]);
  });

  it.for([
    ['{"schema":"1","resources":{"wlans":[{"x_passphrase":hunter22', /not valid JSON.*cut off/],
    ['[]', /whole result of backup_config/],
    ['{"schema":"2","resources":{}}', /schema '2'/],
    ['{"schema":"1","resources":{"netwroks":[]}}', /Did you mean 'networks'/],
    ['{"schema":"1","resources":{"wlans":{}}}', /must have a list/],
    ['{"schema":"1","resources":{"wlans":[null]}}', /entry 1 of resources.wlans/],
    [
      `{"schema":"1","resources":{"wlans":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`,
      /levels deep/,
    ],
  ] as const)('refuses a damaged backup (%#)', async ([backup_json, message]) => {
    const refusal = await site.refusal('restore_config', { backup_json });
    expect(refusal).toMatch(message);
    expect(refusal).not.toContain('hunter22');
  });

  it('is no backup at all if one list cannot be read', async () => {
    site.server.simulator.faults.add({ path: 'portconf', status: 403 });
    await expect(site.backup()).rejects.toThrow(/403/);
  });
});

describe("a backup in the Python server's format, of another console", () => {
  const site = useBackups(11);

  it('restores, with each reference led to this site', async () => {
    const [backup, before] = [fixture('backup-python'), site.snapshot()];
    const restored = await site.restore(backup);
    const id = (table, name) => site.row(table, name)._id;
    const lab = id('networkconf', 'Lab');
    expect(site.row('networkconf', 'Lab').firewall_zone_id).toBe(id('firewall/zone', 'DMZ'));
    expect(site.row('wlanconf', 'Lab Wi-Fi')).toMatchObject({
      enabled: false,
      networkconf_id: lab,
      ap_group_ids: [id('apgroups', 'All APs')],
    });
    expect(site.row('wlanconf', 'Harbour')).toMatchObject({
      enabled: true,
      hide_ssid: true,
      x_passphrase: 'simulated-tide-lantern',
    });
    expect(site.row('user', '02:00:00:aa:bb:02', 'mac')).toMatchObject({
      network_id: lab,
      name: 'Scope',
    });
    expect(site.row('firewall-policies', 'Lab to web')).toMatchObject({
      source: { zone_id: id('firewall/zone', 'DMZ'), network_ids: [lab] },
      destination: { port_group_id: id('firewallgroup', 'Lab Ports') },
    });
    expect(lines(restored.not_applied)).toContain('blocked firewall_policies Lost its group');
    expect(site.row('routing', 'Lab')).toBeDefined();
    await site.undo(restored);
    expect(site.snapshot()).toEqual(before);
  }, 60_000);
});

describe.each([9, 10, 11] as const)('every section on Network %i', (profile) => {
  const site = useBackups(profile);

  it('is emptied by a backup of nothing, and filled again by a real one', async () => {
    if (profile > 9)
      await site.run('create_firewall_zone', { name: 'Lenses', networks: ['Cameras'] });
    const backup = await site.backup();
    const emptied = await site.restore(only(mapValues(backup.resources, () => [])));
    expect(emptied.applied.length).toBeGreaterThan(20);

    const { not_applied } = await site.restore(backup);
    expect(lines(not_applied)).toContain('blocked networks Remote Staff');
    for (const { reason } of not_applied) expect(reason).toMatch(/cannot be made without its x_/);
    const { would_apply } = await site.plan(backup);
    const left = would_apply.filter(({ action }) => action !== 'blocked');
    expect(left).toEqual([]);
  }, 120_000);
});

describe('a site of 2,000 clients', () => {
  const site = useBackups(10, {
    simulator: { clients: 2000 },
    env: { MCP_UNIFI_CACHE_TTL_MS: undefined },
  });

  it('restores from a backup with a reservation for each', async () => {
    const users = site
      .state()
      .rows('user')
      .filter(({ use_fixedip }) => !use_fixedip);
    const network_id = site.row('networkconf', 'Campus')._id;
    for (const [index, user] of users.entries()) {
      const fixed_ip = `10.64.${100 + Math.floor(index / 250)}.${1 + (index % 250)}`;
      Object.assign(user, { use_fixedip: true, fixed_ip, network_id });
    }
    const [backup, before] = [await site.backup(), site.snapshot()];
    expect(backup.resources.dhcp_leases.length).toBeGreaterThanOrEqual(2000);
    for (const { mac } of users.slice(0, 20))
      site.row('user', String(mac), 'mac').use_fixedip = false;
    const { applied, not_applied } = await site.restore(backup);
    expect(not_applied).toEqual([]);
    expect(applied).toHaveLength(20);
    expect(site.snapshot()).toEqual(before);
  }, 60_000);
});
