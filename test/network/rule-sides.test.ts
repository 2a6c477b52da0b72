import { describe, expect, it } from 'vitest';
import { LOGIN_ONLY } from '../support/server.js';
import { isOfficial, useSite } from './site.js';

describe('an update of a part of a rule', () => {
  const site = useSite();
  const idOf = (name: string) => site.row('networkconf', name)._id;
  /** The record after an update, which is then undone. */
  const updated = async (tool: string, id: string, updates: object) => {
    const before = site.server.simulator.snapshot();
    const result = await site.run(tool, { id, updates });
    expect(result.verification.verified).toBe(true);
    await site.undo(result);
    expect(site.server.simulator.snapshot()).toEqual(before);
    return result;
  };
  const nat = (updates: object) => updated('update_nat_rule', 'Keep DNS local', updates);
  const acl = (updates: object) => updated('update_acl_rule', 'Block SSH to NAS', updates);
  const qos = (updates: object) => updated('update_qos_rule', 'Calls first', updates);

  it("keeps an object policy's block when only its schedule is given", async () => {
    const schedule = { mode: 'EVERY_DAY', time_range_start: '21:00', time_range_end: '07:00' };
    const updates = { secure: { internet: { schedule } } };
    expect((await updated('update_object_policy', 'Offline printer', updates)).secure).toEqual({
      enabled: true,
      internet: { mode: 'TURN_OFF_INTERNET', schedule },
    });
  });

  it("keeps a NAT filter's port when an address is added", async () => {
    const rule = await nat({ destination_filter: { address: '203.0.113.53' } });
    expect(rule.destination_filter).toMatchObject({ address: '203.0.113.53', port: '53' });
  });

  it('gives a filter that matched everything the type of its new field', async () => {
    expect((await nat({ source_filter: { network_conf_id: 'IoT' } })).source_filter).toMatchObject({
      filter_type: 'NETWORK_CONF',
      network_conf_id: idOf('IoT'),
    });
  });

  it("drops the old type's fields when another type is named", async () => {
    const destination_filter = { filter_type: 'network_conf', network_conf_id: 'IoT' };
    expect((await nat({ destination_filter })).destination_filter).not.toHaveProperty('port');
    const traffic_destination = { type: 'NETWORK', network_ids: ['IoT'] };
    expect((await acl({ traffic_destination })).traffic_destination).toEqual({
      type: 'NETWORK',
      network_ids: [idOf('IoT')],
      ports: [22],
    });
    const destination = { matching_target: 'APP', app_ids: [7] };
    expect((await qos({ destination })).destination).toEqual({
      ...destination,
      port_matching_type: 'ANY',
    });
  });

  it("keeps a QoS rule's domains when a port is added", async () => {
    expect((await qos({ destination: { port: 443 } })).destination).toMatchObject({
      web_domains: ['meet.example.com'],
      port: '443',
      port_matching_type: 'SPECIFIC',
    });
  });

  it('leaves out a cleared NAT port, which the console refuses as an empty text', async () => {
    expect(await nat({ port: '' })).not.toHaveProperty('port');
  });

  it.each<[string, string, object, string]>([
    ['nat', 'Keep DNS local', { destination_filter: { network_conf_id: 'IoT' } }, 'filter_type'],
    ['nat', 'Keep DNS local', { destination_filter: { port: null } }, 'NONE to match everything'],
    ['nat', 'Keep DNS local', { ip_address: '2001:db8::53' }, 'ip_version IPV4'],
    ['qos', 'Calls first', { destination: { web_domains: [] } }, 'ANY to match everything'],
    ['qos', 'Calls first', { destination: { ips: ['203.0.113.1'] } }, 'matching_target'],
    ['acl', 'Block SSH to NAS', { traffic_source: { type: 'NETWORK' } }, 'needs network_ids'],
    ['acl', 'Block SSH to NAS', { type: 'ipv6' }, 'IPV6'],
  ])('of %s rule %s refuses %j', async (kind, id, updates, cause) => {
    expect(await site.refusal(`update_${kind}_rule`, { id, updates })).toContain(cause);
  });
});

describe('IP versions', () => {
  const site = useSite();

  it("takes a masquerade rule's from its source", async () => {
    const rule = { description: 'Six', type: 'MASQUERADE', interface: 'Internet 1' };
    const made = await site.run('create_nat_rule', { ...rule, source: 'fd00:1::/64' });
    expect(made.ip_version).toBe('IPV6');
  });

  it('says that a switch cannot block IPv6 by address', async () => {
    const rule = { name: 'Wall', action: 'BLOCK', source: ['IoT'], destination: ['Cameras'] };
    const { warnings } = await site.run('create_acl_rule', rule);
    expect(warnings).toContainEqual(expect.stringContaining('IPv4 only'));
  });

  it('refuses a block between networks with IPv6, unless IPv4 alone is meant', async () => {
    for (const name of ['IoT', 'Guest']) site.row('networkconf', name).ipv6_interface_type = 'pd';
    const rule = { name: 'Half', action: 'BLOCK', source: ['IoT'], destination: ['Guest'] };
    expect(await site.refusal('create_acl_rule', rule)).toContain("'IoT' has IPv6");
    expect(await site.run('create_acl_rule', { ...rule, ip_version: 'ipv4' })).toMatchObject({
      type: 'IPV4',
    });
  });

  it('refuses an edit that makes such a block, and lets an existing one be edited', async () => {
    for (const name of ['IoT', 'Guest']) site.row('networkconf', name).ipv6_interface_type = 'pd';
    const rule = { name: 'Door', action: 'ALLOW', source: ['Guest'], destination: ['IoT'] };
    await site.run('create_acl_rule', rule);
    const edit = { id: 'Door', updates: { action: 'block' } };
    expect(await site.refusal('update_acl_rule', edit)).toContain("'Guest' has IPv6");
    await site.run('update_acl_rule', { ...edit, ip_version: 'IPV4' });
    expect(
      await site.run('update_acl_rule', { id: 'Door', updates: { name: 'Gate' } }),
    ).toMatchObject({ name: 'Gate', action: 'BLOCK' });
  });
});

describe.each([
  ['a login', { env: LOGIN_ONLY }, undefined],
  ['Network 10.0', { simulator: { profile: '10.0' } }, undefined],
  ['an ordering route that answers 500', {}, 'acl-rules/ordering'],
] as const)('the order of ACL rules with %s', (_, options, broken) => {
  const site = useSite(10, options);
  const indexes = () =>
    site
      .state()
      .rows('acl-rules')
      .map(({ acl_index }) => acl_index);

  it('is written rule by rule, and undone', async () => {
    if (broken) site.server.simulator.faults.add({ path: broken, status: 500 });
    let result: any;
    const sent = await site.writesOf(async () => {
      result = await site.run('reorder_acl_rules', { order: ['Block SSH to NAS'] });
    });
    expect(sent.map(isOfficial)).toEqual([false, false]);
    expect(indexes()).toEqual([1, 0]);
    await site.undo(result);
    expect(indexes()).toEqual([0, 1]);
  });
});

describe('an ACL rule that is moved ahead of the one that lets this server in', () => {
  const site = useSite(10, { env: LOGIN_ONLY });

  it('needs a token', async () => {
    site.seatServerAs('maya-laptop');
    await site.run('create_acl_rule', {
      name: 'In',
      action: 'ALLOW',
      source: ['Staff'],
      protocol: 'TCP',
    });
    await site.run('create_acl_rule', { name: 'Out', action: 'BLOCK', source: ['Staff'] });
    const { body } = await site.server.call('reorder_acl_rules', { order: ['Out'] });
    expect(body.preview).toBe(true);
  });
});
