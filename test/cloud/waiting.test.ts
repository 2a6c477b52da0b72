import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Locks } from '../../src/store/locks.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { relayed, startCloudServer, useCloudServer } from '../support/cloud.js';
import { writesTo } from '../support/whole-catalogue.js';

const server = useCloudServer();

const record = (host: string) => ({
  key: `${host}.example.com`,
  record_type: 'A',
  value: '192.168.1.9',
});
const creating = (...hosts: string[]) =>
  hosts.map((host) => ({ tool: 'create_dns_record', arguments: record(host) }));
const turnAway = (seconds: number, which: object) =>
  server.cloud.faults.add({
    times: 1,
    status: 429,
    headers: { 'retry-after': String(seconds) },
    ...which,
  });

/** Runs `event` while the server next waits for a turn. */
function duringWait(event: () => unknown) {
  const { clock } = server.app.get(Cloud);
  const sleep = clock.sleep.bind(clock);
  onTestFinished(() => void (clock.sleep = sleep));
  clock.sleep = async (...wait) => {
    clock.sleep = sleep;
    await event();
    return sleep(...wait);
  };
}

describe('a call that has to wait more than once', () => {
  const policy = {
    name: 'Stop',
    action: 'block',
    source_zone: 'Internal',
    destination_zone: 'VPN',
  };
  it.for([
    ['read', 'list_vouchers', {}, 'vouchers', { path: 'vouchers', skip: 2 }],
    [
      'plan',
      'create_firewall_policy',
      { ...policy, dry_run: true },
      'firewall/zones',
      { path: 'trafficrules' },
    ],
  ] as const)(
    'gives up a %s within one limit for all its requests',
    async ([, tool, args, first, later]) => {
      const began = server.clock.now();
      turnAway(30, { path: first });
      turnAway(30, later);
      const { status, body } = await server.call(tool, args);
      expect([status, body.error]).toEqual([503, expect.stringContaining('Try again in 30 s')]);
      expect(server.clock.now() - began).toBe(30_000);
    },
  );
});

describe('a VLAN that is previewed and made, with its undo previewed and made', () => {
  const job = async () => {
    const began = server.clock.now();
    const lab = { name: 'Lab', vlan_id: 50, subnet: '192.168.50.1/24' };
    await server.run('create_vlan', { ...lab, dry_run: true });
    const { change_id } = await server.run('create_vlan', lab);
    await server.run('undo_change', { change_id, dry_run: true });
    await server.run('undo_change', { change_id });
    return server.clock.now() - began;
  };

  it('fits into one minute', async () => {
    expect(await job()).toBe(0);
  });

  it('waits, and is not refused, when the whole site has just been read', async () => {
    await server.run('list_config_history');
    server.clock.advance(15_000);
    expect(await job()).toBe(46_000);
  });
});

it('keeps the confirm token of a set that the rate limit holds back', async () => {
  const changes = [
    { tool: 'delete_port_forward', arguments: { forward_id: 'NAS HTTPS' } },
    ...creating('a'),
  ];
  const { token } = (await server.call('apply_changes', { changes })).body;
  turnAway(900, { path: 'rest/portforward' });
  const confirm = () => server.call('confirm_destructive_action', { token });
  expect((await confirm()).status).toBe(503);
  server.clock.advance(900_000);
  expect((await confirm()).status).toBe(200);
});

it('tells a rollout that outgrows the rate limit to take fewer sites', async () => {
  const crowded = await startCloudServer({ simulator: { sites: ['a', 'b', 'c', 'd', 'e'] } });
  onTestFinished(() => crowded.close());
  const lab = { name: 'Lab', vlan_id: 50, subnet: '192.168.50.1/24' };
  const changes = [{ tool: 'create_vlan', arguments: lab }];
  const preview = (...controllers: string[]) => {
    crowded.clock.advance(120_000);
    return crowded.call('apply_changes', { changes, controllers, dry_run: true });
  };
  const { status, body } = await preview('*');
  expect([status, body.error]).toEqual([
    503,
    expect.stringMatching(/6 sites .* fewer of its sites/),
  ]);
  expect(JSON.stringify(body)).not.toContain('Try again');
  expect((await preview('*', '!customer-1/e')).status).toBe(200);
});

describe('a write that waits for its turn', () => {
  it('is not sent once the lock is lost', async () => {
    const lost = new AbortController();
    const spy = vi.spyOn(server.app.get(Locks), 'withLock');
    spy.mockImplementation((_, work) => work(lost.signal));
    onTestFinished(() => spy.mockRestore());
    turnAway(20, { write: true });
    duringWait(() => lost.abort());
    const { body } = await server.call('create_dns_record', record('a'));
    expect(body.error).toBe('The lock on the controller was lost.');
    expect(writesTo(server)).toEqual([]);
  });

  it('lands once, however often it has to start again', async () => {
    turnAway(20, { method: 'POST', write: true, times: 6 });
    const { change_id } = await server.run('create_dns_record', record('a'));
    turnAway(20, { method: 'DELETE', times: 6 });
    await server.run('undo_change', { change_id });
    expect(writesTo(server).map(({ method }) => method)).toEqual(['POST', 'DELETE']);
  });

  it('keeps an edit that somebody made in the meantime', async () => {
    const [{ _id, ...before }] = await server.run('list_traffic_rules', { fields: ['*'] });
    turnAway(20, { write: true });
    duringWait(async () => {
      const { url, apiKey, first } = server.cloud;
      const rules = `${url}/v1/connector/consoles/${first.id}/proxy/network/v2/api/site/default/trafficrules`;
      const headers = { 'x-api-key': apiKey, 'content-type': 'application/json' };
      const [stored] = (await (await fetch(rules, { headers })).json()) as object[];
      const body = JSON.stringify({ ...stored, description: 'Theirs' });
      await fetch(`${rules}/${_id}`, { method: 'PUT', headers, body });
    });
    await server.run('update_traffic_rule', {
      rule_id: _id,
      updates: { enabled: !before.enabled },
    });
    const [after] = await server.run('list_traffic_rules');
    expect(after).toMatchObject({ description: 'Theirs', enabled: !before.enabled });
  });
});

describe('a long pause that the cloud asks for', () => {
  it('ends a change that has not written yet', async () => {
    turnAway(900, { write: true });
    const { status, body } = await server.call('apply_changes', { changes: creating('a', 'b') });
    expect([status, body.error]).toEqual([503, expect.stringContaining('Try again in 900 s')]);
    expect(writesTo(server)).toEqual([]);
  });

  it('is waited out by a change that has', async () => {
    const began = server.clock.now();
    turnAway(900, { write: true, skip: 1 });
    await server.run('apply_changes', { changes: creating('a', 'b') });
    expect(writesTo(server)).toHaveLength(2);
    expect(server.clock.now() - began).toBe(900_000);
  });

  it('is waited out by a rollback', async () => {
    const before = server.simulator.snapshot();
    server.simulator.faults.add({ method: 'POST', write: true, skip: 1, status: 400 });
    turnAway(900, { method: 'DELETE' });
    const { body } = await server.call('apply_changes', { changes: creating('a', 'b') });
    expect(body.error).toContain('The steps that had landed were reversed.');
    expect(relayed(server).map(({ status }) => status)).toContain(429);
    expect(server.simulator.snapshot()).toEqual(before);
  });
});
