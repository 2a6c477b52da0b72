import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { StepJournal } from '../../src/changes/journal/step-journal.js';
import { uuid } from '../../src/simulator/ids.js';
import { useSite } from './site.js';

/** A site with this server on the Staff network, and why a call would cut it off. */
function useSeatedSite(profile: 9 | 10) {
  const site = useSite(profile);
  const reason = async (tool: string, args: object) => {
    site.seatServerAs('maya-laptop');
    return (await site.preview(tool, args)).impact.cuts_off_server;
  };
  return { ...site, reason };
}

const toGateway = { source_zone: 'Internal', destination_zone: 'Gateway' };
const wall = { ...toGateway, name: 'Wall', action: 'block' };
const admins = { ...toGateway, name: 'Admins', action: 'allow' };

describe('legacy rules, in their order', () => {
  const site = useSeatedSite(9);
  const rule = (name, action, rule_index) => ({ name, action, rule_index, ruleset: 'LAN_LOCAL' });

  it('cut the server off when a drop moves ahead of its accept', async () => {
    const accept = { ...rule('Admins', 'accept', 20_010), protocol: 'tcp_udp' };
    const drop = { ...rule('Wall', 'drop', 20_020), protocol: 'all', src_networkconf_id: 'Staff' };
    await site.run('create_firewall_rule', accept);
    expect(await site.reason('create_firewall_rule', drop)).toBeUndefined();
    await site.run('create_firewall_rule', drop);
    const move = (rule_id, rule_index) =>
      site.reason('update_firewall_rule', { rule_id, updates: { rule_index } });

    const reason = "Firewall rule 'Wall' would block this server's connection to the console.";
    expect(await move('Wall', 20_005)).toBe(reason);
    expect(await move('Admins', 20_030)).toBe(reason);
    expect(await move('Wall', 20_015)).toBeUndefined();
  });
});

describe('an object policy', () => {
  const site = useSeatedSite(10);

  it('cuts the server off by a quarantine, and not by turning off its internet', async () => {
    const policy = { name: 'Off', targets: ['maya-laptop'], block_internet: true };
    expect(await site.reason('create_object_policy', policy)).toBeUndefined();
    const { _id } = await site.run('create_object_policy', policy);
    const updates = { secure: { local: { mode: 'QUARANTINE' } } };
    expect(await site.reason('update_object_policy', { id: _id, updates })).toMatch(
      /^Object policy 'Off' would block this server's connection/,
    );
  });
});

describe('a traffic rule', () => {
  const site = useSeatedSite(10);
  const reasonFor = (match: object) =>
    site.reason('create_traffic_rule', {
      rule: {
        description: 'Apart',
        action: 'BLOCK',
        target_devices: [{ type: 'ALL_CLIENTS' }],
        ...match,
      },
    });
  const local = (name: string) => ({
    matching_target: 'LOCAL_NETWORK',
    network_ids: [site.row('networkconf', name)._id],
  });

  it('does not cut the server off by blocking the internet, or a network without the console', async () => {
    expect(await reasonFor({ matching_target: 'INTERNET' })).toBeUndefined();
    expect(await reasonFor(local('IoT'))).toBeUndefined();
  });

  it("may cut it off by blocking the network of the gateway's address that it uses", async () => {
    site.row('networkconf', 'Cameras').ip_subnet = '127.0.0.1/24';
    expect(await reasonFor(local('Cameras'))).toBe(
      "This rule may block this server's connection to the console.",
    );
  });

  it('cuts it off by blocking the address of a console in another network', async () => {
    site.row('networkconf', 'Cameras').ip_subnet = '127.0.0.254/24';
    const ip_addresses = [{ ip_or_subnet: '127.0.0.1', ip_version: 'v4' }];
    expect(await reasonFor({ matching_target: 'IP', ip_addresses })).toBe(
      "Traffic rule 'Apart' would block this server's connection to the console.",
    );
  });
});

describe('ACL rules', () => {
  const site = useSeatedSite(10);

  it('cut the server off when a block gets an index ahead of the allow, or the same', async () => {
    await site.run('create_acl_rule', {
      name: 'In',
      action: 'ALLOW',
      source: ['Staff'],
      protocol: 'TCP',
    });
    await site.run('create_acl_rule', { name: 'Out', action: 'BLOCK', source: ['Staff'] });
    const move = (acl_index) =>
      site.reason('update_acl_rule', { id: 'Out', updates: { acl_index } });
    expect(await move(0)).toContain("ACL rule 'Out' may block");
    expect(await move(site.row('acl-rules', 'In').acl_index)).toContain("'Out'");
    expect(await move(9)).toBeUndefined();
    expect(await site.reason('reorder_acl_rules', { order: ['Out'] })).toContain("'Out'");
    expect(await site.reason('reorder_acl_rules', { order: ['In', 'Out'] })).toBeUndefined();
  });

  it('cut it off by blocking the replies', async () => {
    const back = { name: 'Back', action: 'BLOCK', destination: ['Staff'] };
    expect(await site.reason('create_acl_rule', back)).toContain("'Back'");
  });
});

describe('a new policy', () => {
  const site = useSeatedSite(10);
  const create = (args) => site.reason('create_firewall_policy', { ...wall, ...args });

  it('does not cut the server off if it blocks only IPv6', async () => {
    expect(await create({ ip_version: 'IPV6' })).toBeUndefined();
    expect(await create({ ip_version: 'IPV4' })).toContain("Firewall policy 'Wall' would block");
  });

  it('cuts it off if it blocks the replies', async () => {
    const back = { source_zone: 'Gateway', destination_zone: 'Internal' };
    expect(await create({ ...back, connection_states: ['ESTABLISHED'] })).toContain("'Wall'");
    expect(await create(back)).toBeUndefined();
    expect(await create({ ...back, connection_states: ['NEW'] })).toBeUndefined();
  });

  it('is judged at the place that the plan gives it', async () => {
    await site.run('create_firewall_policy', admins);
    expect(await create({})).toBeUndefined();
    expect(await create({ protocol: 'tcp', destination_ports: '443' })).toContain("'Wall'");
  });
});

describe('a policy that the model cannot decide', () => {
  const site = useSeatedSite(10);
  const schedule = { mode: 'EVERY_DAY', time_range_start: '22:00', time_range_end: '23:00' };

  it('needs a token itself, and hides no later block', async () => {
    await site.run('create_firewall_policy', { ...wall, name: 'Night', enabled: false });
    const nightly = { policy: 'Night', enabled: true, updates: { schedule } };
    expect(await site.reason('update_firewall_policy', nightly)).toBe(
      "Firewall policy 'Night' may block this server's connection to the console: it has a schedule.",
    );
    await site.run('update_firewall_policy', nightly);
    const ssh = { ...wall, protocol: 'tcp', destination_ports: '22' };
    expect(await site.reason('create_firewall_policy', ssh)).toBeUndefined();
    expect(await site.reason('create_firewall_policy', wall)).toContain("'Wall' would block");
  });
});

describe('a server that is connected though the model finds it blocked', () => {
  const site = useSeatedSite(10);

  it('is still warned of a block that comes first', async () => {
    await site.run('create_firewall_policy', { ...wall, name: 'Old', protocol: 'tcp' });
    expect(await site.reason('create_firewall_policy', wall)).toBeUndefined();
    await site.run('create_firewall_policy', wall);
    expect(await site.reason('reorder_firewall_policies', { order: ['Wall'] })).toContain("'Wall'");
  });
});

describe('a traffic matching list that a block names', () => {
  const site = useSeatedSite(10);

  it('cuts the server off once it holds its address', async () => {
    await site.run('create_firewall_policy', { ...wall, source_addresses: ['10.9.9.9'] });
    const updates = { source: { ip_group_id: 'Known Scanners' } };
    await site.run('update_firewall_policy', { policy: 'Wall', updates });
    const holding = (member) =>
      site.reason('update_traffic_matching_list', { id: 'Known Scanners', members: [member] });
    expect(await holding('10.9.9.9')).toBeUndefined();
    expect(await holding('127.0.0.0-127.0.0.9')).toContain("'Wall'");
  });
});

describe("an undo of steps in the Integration API's form", () => {
  const site = useSeatedSite(10);

  async function undoOf(change, former) {
    const journal = site.server.app.get(StepJournal);
    for (const progress of await journal.progress(change.change_id)) {
      await journal.save(change.change_id, { ...progress, step: { ...progress.step, ...former } });
    }
    return site.reason('undo_change', { change_id: change.change_id });
  }

  it('is seen to turn a policy back into a block', async () => {
    await site.run('create_firewall_policy', wall);
    const change = await site.run('update_firewall_policy', { policy: 'Wall', action: 'allow' });
    const former = {
      id: uuid(site.row('firewall-policies', 'Wall')._id),
      before: { action: { type: 'BLOCK' } },
      after: { action: { type: 'ALLOW', allowReturnTraffic: false } },
    };
    expect(await undoOf(change, former)).toContain("'Wall' would block");
  });

  it('is seen to make a block again', async () => {
    const id = uuid(site.row('firewall-policies', 'Wall')._id);
    const change = await site.run('delete_firewall_policy', { policy: 'Wall' });
    const side = (name) => ({ zoneId: site.row('firewall/zone', name).external_id });
    const before = {
      name: 'Wall',
      enabled: true,
      loggingEnabled: false,
      action: { type: 'BLOCK' },
      source: side('Internal'),
      destination: side('Gateway'),
      ipProtocolScope: { ipVersion: 'IPV4' },
    };
    expect(await undoOf(change, { id, before, aliases: {} })).toContain("'Wall' would block");
  });
});

describe('a console that is a host in an isolated network', () => {
  const site = useSeatedSite(10);

  it('is lost with the return policy that the console generates', async () => {
    const inner = { source_zone: 'Internal', destination_zone: 'Internal' };
    await site.run('create_firewall_policy', {
      ...admins,
      ...inner,
      source_network_ids: ['Staff'],
    });
    const fields = { ip_subnet: '127.0.0.254/24', network_isolation_enabled: true };
    Object.assign(site.row('networkconf', 'Cameras'), fields);
    const update = (updates) =>
      site.reason('update_firewall_policy', { policy: 'Admins', updates });
    expect(await update({ protocol: 'tcp' })).toBeUndefined();
    expect(await update({ create_allow_respond: false })).toContain("'Isolated Networks'");
  });
});

describe('a console outside the site, whose gateway runs no Network application', () => {
  const site = useSeatedSite(10);
  const toInternet = { ...wall, destination_zone: 'External' };
  const create = (args) => site.reason('create_firewall_policy', args);
  const gateway = () => site.row('device', 'Gateway');
  beforeEach(() => void (gateway().type = 'udm'));
  const wanDns = { network_id: 'Internet 1', updates: { wan_dns1: '192.0.2.53' } };

  it('is lost with the internet', async () => {
    expect(await site.reason('update_vlan', wanDns)).toBeUndefined();
    gateway().type = 'uxg';
    expect(await create(toInternet)).toContain("'Wall' would block");
    expect(await create({ ...toInternet, source_network_ids: ['IoT'] })).toBeUndefined();
    const offline = { network_id: 'Staff', updates: { internet_access_enabled: false } };
    expect(await site.reason('update_vlan', offline)).toContain('Block Staff Internet Access');
    expect(await site.reason('update_vlan', wanDns)).toContain("'Internet 1'");
  });

  const steer = { description: 'Away', network_id: 'Internet 1' };
  const route = (destination) => ({ name: 'Away', destination, next_hop: '192.168.1.21' });
  it.for([
    ['create_route', route('128.0.0.0/1')],
    ['create_traffic_route', { ...steer, source_network_ids: ['Staff'] }],
    [
      'create_nat_rule',
      { description: 'Away', type: 'SNAT', interface: 'Internet 1', ip_address: '203.0.113.9' },
    ],
  ] as const)('may be lost to %s, unlike a gateway that is the console', async ([tool, args]) => {
    expect(await site.reason(tool, args)).toBeUndefined();
    gateway().type = 'uxg';
    expect(await site.reason(tool, args)).toMatch(/'Away' .* no undo can reach the gateway/);
  });

  it('may be lost to a VPN client that takes all traffic, or a tunnel to its address', async () => {
    const key = `${'A'.repeat(43)}=`;
    const peer = { peer_host: '203.0.113.9', peer_public_key: key, private_key: key };
    const client = { name: 'Away', address: '10.2.0.2/32', dns: '10.2.0.1' };
    await site.run('create_vpn_client', { ...client, ...peer });
    const takeAll = { id: 'Away', updates: { vpn_client_default_route: true } };
    expect(await site.reason('update_vpn', takeAll)).toBeUndefined();
    gateway().type = 'uxg';
    expect(await site.reason('update_vpn', takeAll)).toContain('default route');
    const tunnel = { name: 'Far', peer_host: '203.0.113.8', pre_shared_key: 'green-teapot' };
    const remote_subnets = ['127.0.0.0/24'];
    expect(await site.reason('create_vpn_tunnel', { ...tunnel, remote_subnets })).toContain(
      "'Far'",
    );
  });

  it('is not lost to routes for other traffic, nor is a console in the LAN to any', async () => {
    gateway().type = 'uxg';
    expect(await site.reason('create_route', route('172.21.0.0/16'))).toBeUndefined();
    const others = { ...steer, source_network_ids: ['IoT'] };
    expect(await site.reason('create_traffic_route', others)).toBeUndefined();
    const lan = site.row('networkconf', 'Cameras');
    const { ip_subnet } = lan;
    onTestFinished(() => void Object.assign(lan, { ip_subnet }));
    lan.ip_subnet = '127.0.0.254/24';
    expect(await site.reason('create_route', route('128.0.0.0/1'))).toBeUndefined();
  });

  it('may be lost to region blocking', async () => {
    gateway().type = 'uxg';
    site.row('setting', 'usg', 'key').geo_ip_filtering_enabled = false;
    const updates = { geo_ip_filtering_enabled: true };
    expect(await site.reason('update_gateway_settings', { updates })).toContain('Region Blocking');
  });

  it('needs nothing of the gateway but DNS', async () => {
    gateway().type = 'uxg';
    expect(await create({ ...wall, protocol: 'tcp', destination_ports: '443' })).toBeUndefined();
    expect(await create(wall)).toContain("'Wall' would block");
  });
});

describe('a restore', () => {
  const site = useSeatedSite(9);

  it('warns of a block that lasts only until a later step', async () => {
    const rule = { ruleset: 'LAN_LOCAL', protocol: 'tcp' };
    await site.run('create_firewall_rule', {
      ...rule,
      name: 'Wall',
      action: 'drop',
      rule_index: 20_020,
    });
    await site.run('create_firewall_rule', {
      ...rule,
      name: 'Admins',
      action: 'accept',
      position: 'first',
    });
    const backup_json = JSON.stringify(await site.run('backup_config'));
    for (const rule_id of ['Wall', 'Admins']) await site.run('delete_firewall_rule', { rule_id });
    expect(await site.reason('restore_config', { backup_json })).toContain('A later step');
  });
});

describe('the lists that the check reads', () => {
  const site = useSeatedSite(10);
  const forward = { name: 'Web', fwd: '192.168.1.20', fwd_port: '80', proto: 'tcp' };

  async function readsOf(tool, args, ...lists: string[]) {
    const seen = new Set(site.server.simulator.requests);
    await site.reason(tool, args);
    const sent = site.server.simulator.requests.filter((request) => !seen.has(request));
    return lists.map((list) => sent.filter(({ path }) => path.endsWith(`/${list}`)).length);
  }

  it('are left alone for a change that cannot matter', async () => {
    const args = { wlan_id: 'Harbour IoT', updates: { uapsd_enabled: true } };
    expect(await readsOf('update_wlan', args, 'nat', 'firewall-policies')).toEqual([0, 0]);
  });

  it('are read once for a plan of many steps', async () => {
    const args = { name: 'Bulbs', vlan_id: 50, passphrase: 'green-teapot' };
    expect(await readsOf('create_iot_network', args, 'nat', 'acl-rules')).toEqual([1, 1]);
  });

  it("show that a forward takes the console's port on the WAN address that the server uses", async () => {
    const args = { ...forward, dst_port: '11443' };
    expect(await site.reason('create_port_forward', args)).toBeUndefined();
    (site.state().rows('device') as any[]).find(({ wan1 }) => wan1).wan1.ip = '127.0.0.1';
    expect(await site.reason('create_port_forward', args)).toContain("Port forward 'Web'");
  });
});

describe('a list that the console fails to give', () => {
  const site = useSeatedSite(10);
  const ssh = { ...wall, protocol: 'tcp', destination_ports: '22' };
  const fail = (list) =>
    site.server.simulator.faults.add({ path: new RegExp(`/${list}$`), status: 500 });

  it.each([
    ['nat', 'NAT rule'],
    ['acl-rules', 'ACL rule'],
    ['stat/sta', 'client'],
    ['stat/device', 'device'],
  ])('makes a write need a token and no more: %s', async (list, noun) => {
    fail(list);
    const own = { name: noun, destination_ports: String(2200 + list.length) };
    const { body } = await site.server.call('create_firewall_policy', { ...ssh, ...own });
    expect(body.impact.cuts_off_server).toBe(
      `The console failed to give a list (${noun}), so nothing shows whether this server stays connected.`,
    );
    await site.run('confirm_destructive_action', { token: body.token });
    expect(site.row('firewall-policies', noun).action).toBe('BLOCK');
  });

  it('hides no block that the other lists show', async () => {
    fail('nat');
    expect(await site.reason('create_firewall_policy', wall)).toContain("'Wall' would block");
  });
});

describe('a caller who is denied the list of the blocking rule', () => {
  const site = useSite(10, { tokens: { narrow: 'network|!network/list_firewall_policies' } });

  it('needs a token, and is not told its name', async () => {
    await site.run('create_firewall_policy', { ...wall, source_addresses: ['10.9.9.9'] });
    const updates = { source: { ip_group_id: 'Known Scanners' } };
    await site.run('update_firewall_policy', { policy: 'Wall', updates });
    const args = { id: 'Known Scanners', members: ['127.0.0.1'] };
    const { body } = await site.server.call('update_traffic_matching_list', args, { as: 'narrow' });
    expect(body.token).toEqual(expect.any(String));
    expect(body.impact.cuts_off_server).toContain('may not list (list_firewall_policies)');
    expect(JSON.stringify(body)).not.toContain('Wall');
  });
});

describe('a server behind NAT, which a rule admits by the address of its host', () => {
  const site = useSite(10);
  const reason = async (tool, args) => (await site.preview(tool, args)).impact.cuts_off_server;

  it('is warned before that rule goes', async () => {
    const https = { protocol: 'tcp', destination_ports: '443' };
    const source_addresses = ['192.168.1.10'];
    await site.run('create_firewall_policy', { ...wall, ...https });
    await site.run('create_firewall_policy', { ...admins, ...https, source_addresses });
    await site.run('reorder_firewall_policies', { order: ['Admins', 'Wall'] });

    const off = { policy: 'Admins', enabled: false };
    expect(await reason('update_firewall_policy', off)).toContain("'Wall' would block");
    expect(await reason('reorder_firewall_policies', { order: ['Wall'] })).toContain("'Wall'");
    const things = { ...wall, name: 'Things', source_network_ids: ['IoT'] };
    expect(await reason('create_firewall_policy', things)).toBeUndefined();
  });
});
