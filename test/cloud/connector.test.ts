import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { problemOf } from '../../src/common/text/plain-error.js';
import { makeCertificate, startCloud } from '../../src/simulator/index.js';
import { Store } from '../../src/store/store.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { withLowPriority } from '../../src/unifi/cloud/priority.js';
import { SHARES } from '../../src/unifi/cloud/turns.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { relayed, startCloudServer } from '../support/cloud.js';
import { writesTo } from '../support/whole-catalogue.js';

const [FIRST, SECOND] = ['customer-1/default', 'customer-2/default'];
const RECORD = {
  controller: FIRST,
  key: 'nas.example.com',
  record_type: 'A',
  value: '192.168.1.9',
};

let server: Awaited<ReturnType<typeof startCloudServer>>;
beforeAll(async () => {
  const env = { MCP_UNIFI_CACHE_TTL_MS: '0' };
  server = await startCloudServer({ env, cloud: { consoles: 2 } });
});
afterAll(() => server.close());
beforeEach(() => {
  server.cloud.reset();
  server.clock.advance(3_600_000);
});

const errorOf = async (tool: string, args = {}) =>
  (await server.call(tool, { controller: FIRST, ...args })).body.error;
const read = (n: number, controller = FIRST) =>
  server.app
    .get(ConsoleRegistry)
    .reader(controller)
    .get('network', '/api/self/sites', { query: { n } });
const readMany = (count: number) => Promise.all(Array.from({ length: count }, (_, n) => read(n)));
const statuses = () => relayed(server).map(({ status }) => status);

describe('the rate limit', () => {
  it('refuses a call that would wait too long, for that console only, and says when to ask', async () => {
    await readMany(SHARES.caller);
    const reply = await server.call('list_networks', { controller: FIRST });
    expect(reply.status).toBe(503);
    expect(reply.body.error).toMatch(/not sent.*100 requests a minute.*Try again in 61 s/);
    expect(relayed(server)).toHaveLength(SHARES.caller);
    await server.run('list_networks', { controller: SECOND });
  });

  it('holds a call back if its turn comes soon', async () => {
    await readMany(SHARES.caller);
    server.clock.advance(40_000);
    const began = server.clock.now();
    await server.run('list_networks', { controller: FIRST });
    expect(server.clock.now() - began).toBe(21_000);
    expect(statuses()).not.toContain(429);
  });

  it('serves a caller at once while background work waits for the same read', async () => {
    const began = server.clock.now();
    await readMany(SHARES.background);
    const times: Record<string, number> = {};
    await Promise.all([
      withLowPriority(() => read(-1)).then(() => (times.background = server.clock.now() - began)),
      read(-1).then(() => (times.caller = server.clock.now() - began)),
    ]);
    expect(times).toEqual({ caller: 0, background: 61_000 });
  });

  it("counts another process's requests", async () => {
    const other = new Cloud(server.app.get(Store));
    onTestFinished(() => other.onApplicationShutdown());
    Object.assign(other.clock, { now: server.clock.now });
    const { url, apiKey, first } = server.cloud;
    const connection = await other.connect({ url, apiKey, hostId: first.id });
    const call = { app: 'network', method: 'GET', path: '/api/self/sites' } as const;
    const both = Array.from({ length: 70 }, (_, n) => [connection.perform(call), read(n)]);
    const ends = await Promise.allSettled(both.flat());
    expect(ends.filter(({ status }) => status === 'fulfilled')).toHaveLength(SHARES.caller);
    expect(statuses()).not.toContain(429);
  });

  it('obeys Retry-After, and sends nothing else in the meantime', async () => {
    server.cloud.faults.add({
      path: 'connector',
      times: 1,
      status: 429,
      headers: { 'retry-after': '50' },
    });
    await expect(read(1)).rejects.toThrow('Try again in 50 s');
    expect(await errorOf('list_wlans')).toContain('Try again in 50 s');
    expect(statuses()).toEqual([429]);
    server.clock.advance(50_000);
    await read(1);
  });

  it('gives a write that the cloud turned away another turn', async () => {
    const began = server.clock.now();
    server.cloud.faults.add({
      write: true,
      times: 1,
      status: 429,
      headers: { 'retry-after': '55' },
    });
    await server.run('create_dns_record', RECORD);
    expect(writesTo(server)).toHaveLength(1);
    expect(server.clock.now() - began).toBe(55_000);
  });

  it('finishes a change that needs more than a minute of requests', async () => {
    const changes = Array.from({ length: 50 }, (_, n) => ({
      tool: 'create_dns_record',
      arguments: { key: `host${n}.example.com`, record_type: 'A', value: '192.168.1.9' },
    }));
    const { change_id } = await server.run('apply_changes', { controller: FIRST, changes });
    expect(writesTo(server)).toHaveLength(50);
    expect(relayed(server).length).toBeGreaterThan(100);
    expect(statuses()).not.toContain(429);
    const listed = await server.run('list_changes', { controller: FIRST, change_id });
    expect(JSON.stringify(listed)).toContain('"status":"applied"');
  });

  it('does not spend a token on a confirmation that has to wait', async () => {
    const { body } = await server.call('delete_route', { controller: FIRST, route_id: 'Lab' });
    server.clock.advance(61_000);
    await readMany(SHARES.caller);
    const confirm = () => server.call('confirm_destructive_action', { token: body.token });
    expect((await confirm()).body.error).toContain('Try again in');
    server.clock.advance(61_000);
    expect((await confirm()).ok).toBe(true);
  });
});

describe.for([408, 502])('a write that is answered %i', (status) => {
  it('counts as applied if a read shows it, and can be undone', async () => {
    const before = server.simulator.snapshot();
    server.cloud.faults.add({ write: true, times: 1, status, applied: true });
    const { change_id } = await server.run('create_dns_record', RECORD);
    expect(writesTo(server)).toHaveLength(1);
    await server.run('undo_change', { change_id });
    expect(server.simulator.snapshot()).toEqual(before);
  });

  it('is recognised if it reserves an address for a client that has a name', async () => {
    server.cloud.faults.add({ write: true, times: 1, status, applied: true });
    const args = { controller: FIRST, mac: 'home-automation', fixed_ip: '192.168.1.52' };
    const { change_id } = await server.run('update_static_dhcp_lease', args);
    expect(await server.run('list_changes', { change_id })).toMatchObject([{ status: 'applied' }]);
  });

  it('is not sent again if no read shows it', async () => {
    server.cloud.faults.add({ write: true, status });
    const error = await errorOf('create_dns_record', RECORD);
    expect(error).toMatch(/outcome of the write is unknown.*Ubiquiti's cloud/);
    expect(problemOf(error).text).toContain("unknown (Ubiquiti's cloud reported a failure. ");
    expect(relayed(server).filter(({ write }) => write)).toHaveLength(1);
  });
});

describe('errors', () => {
  it.for([
    [400, 'UniFi OS 5.0.3'],
    [401, 'UNIFI_CLOUD_API_KEY'],
    [403, 'UNIFI_CLOUD_API_KEY'],
    [404, 'still in the account'],
    [408, 'The console is offline'],
    [500, 'try again later'],
  ] as const)("names the cloud's %i as the cloud's, with advice", async ([status, advice]) => {
    server.cloud.faults.add({ path: 'connector', status });
    const error = await errorOf('list_nat_rules');
    expect(error).toContain(`failed in Ubiquiti's cloud, with ${status}`);
    expect(error).toContain(advice);
  });

  it("passes an application's refusal on, with advice that fits the cloud", async () => {
    server.simulator.faults.add({ write: true, status: 403 });
    const error = await errorOf('create_dns_record', RECORD);
    expect(error).toMatch(/returned 403.*role of the account that owns the cloud key/);
    expect(error).not.toMatch(/failed in|UNIFI_API_KEY/);
  });

  it('names the limit of 10 MB', async () => {
    server.simulator.faults.add({
      path: 'stat/sta',
      status: 200,
      body: { data: ['x'.repeat(11e6)] },
    });
    expect(await errorOf('list_clients')).toContain('no reply over 10 MB');
  });

  it('names it too for a reply that ends too soon, and says so if the cloud itself is away', async () => {
    server.cloud.faults.add({ path: 'stat/sta', status: 200, body: '{"data":[' });
    expect(await errorOf('list_clients')).toContain('no reply over 10 MB');
    await server.cloud.faults.gone();
    onTestFinished(() => server.cloud.faults.back());
    const error = await errorOf('create_dns_record', RECORD);
    expect(error).toMatch(/cannot reach 127.*way to the internet/);
    expect(problemOf(error).text).toMatch(/^Ubiquiti's cloud cannot be reached\. Check/);
  });

  it("reports a console's health without the routes that the connector lacks", async () => {
    const health = () => server.run('get_console_health', { controller: FIRST });
    expect(await health()).toMatchObject({ state: 'healthy' });
    server.cloud.faults.add({ path: 'connector', status: 408 });
    expect(await health()).toMatchObject({
      state: 'console_unreachable',
      next_step: expect.stringContaining('power and internet line'),
    });
  });

  it('refuses live events without a request', async () => {
    expect(await errorOf('wait_for_camera_event')).toContain('WebSocket');
    expect(await errorOf('wait_for_network_event')).toContain('WebSocket');
    expect(relayed(server).filter(({ path }) => /subscribe|\/wss?\//.test(path))).toEqual([]);
  });
});

it('does not undo a change on another console that answers under the same id', async () => {
  const { change_id } = await server.run('create_dns_record', RECORD);
  const [first, second] = server.cloud.consoles as any[];
  const own = first.simulator;
  first.made = second.simulator;
  onTestFinished(() => void (first.made = own));
  expect((await server.call('undo_change', { change_id })).body.error).toContain(
    'No change has the id',
  );
  expect(writesTo(server)).toEqual([]);
});

describe("the cloud's key", () => {
  const hostsAt = (url: string) =>
    server.app.get(Cloud).request({ url, apiKey: 'k' }, { path: '/v1/hosts' });

  it('is not sent to a server whose certificate no CA vouches for, however often it is seen', async () => {
    const cloud = await startCloud({ tls: await makeCertificate() });
    onTestFinished(() => cloud.close());
    await expect(hostsAt(cloud.url)).rejects.toThrow('not vouched for by a trusted CA');
    await expect(hostsAt(cloud.url)).rejects.toThrow('not vouched for by a trusted CA');
    expect(cloud.requests).toEqual([]);
    expect(
      await server.app.get(Store).db.selectFrom('certificate_pins').selectAll().execute(),
    ).toEqual([]);
  });

  it('does not follow a redirect', async () => {
    const location = `${server.cloud.url}/v1/hosts`;
    const other = createServer((_, out) => out.writeHead(307, { location }).end()).listen(
      0,
      '127.0.0.1',
    );
    await once(other, 'listening');
    onTestFinished(() => other.close().closeAllConnections());
    await expect(hostsAt(`http://127.0.0.1:${(other.address() as any).port}`)).rejects.toThrow(
      'never followed',
    );
    expect(server.cloud.requests).toEqual([]);
  });
});
