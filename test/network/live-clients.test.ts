import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { KEY_ONLY, useServer } from '../support/server.js';

const simulator = { clients: 200, apps: [] };
const env = { MCP_UNIFI_MODULES_ENABLED: 'network' };
const NEW_MAC = '02:00:00:00:00:99';

/** Unlike `vi.waitFor`, this leaves the faked clock alone. */
async function until(isDone: () => unknown) {
  while (!(await isDone())) await sleep(2);
}

function driving(server: TestServer) {
  const network = () => server.simulator.state.network;
  const sockets = () => [...network().followers.keys()];
  const reads = () =>
    server.simulator.requests
      .map(({ path }) => /(stat\/sta|list\/user).*/.exec(path)?.[0])
      .filter(Boolean);
  /** Past the read cache, which would hide whether a call asks the console. */
  const run = async (tool: string, args?: object, as?: string) => {
    await sleep(3);
    return server.run(tool, args, { as });
  };
  const page = () => run('list_clients', { limit: 5 });
  const stats = (mac: unknown) => run('get_client_stats', { mac });
  /** The answer to a ping comes after the frames before it have been taken in. */
  const delivered = () =>
    Promise.all(sockets().map((socket) => (socket.ping(), once(socket, 'pong'))));
  const send = (message: string, ...rows: any[]) => (
    network().emit(rows, { message }),
    delivered()
  );
  const sync = () => (network().sync(), delivered());
  const client = (place = 20) => {
    const user = network().site.connectedUsers()[place]!;
    return { user, row: network().site.withConnection(user) as any };
  };
  const open = async () => {
    await page();
    await until(() => sockets().length > 0);
  };
  const follow = async () => {
    await open();
    await sync();
    await until(async () => (await stats(client().row.hostname)).read_at);
    server.simulator.requests.length = 0;
  };
  return { network, sockets, reads, run, page, stats, send, sync, client, open, follow };
}

describe("clients that are kept current from a site's socket", () => {
  const server = useServer({
    simulator,
    env: { ...env, MCP_UNIFI_CACHE_TTL_MS: '1' },
    tokens: { blind: 'network|!network/list_devices', barred: 'network|!network/list_clients' },
  });
  const { network, sockets, reads, run, page, stats, send, sync, client, open, follow } =
    driving(server);
  const ended = () => until(() => sockets().length === 0);
  const pass = (seconds: number) => vi.advanceTimersByTime(seconds * 1000);
  /** Time goes by on a console that keeps sending. */
  const passHearing = async (seconds: number) => {
    for (let passed = 0; passed < seconds; passed += 5) {
      await send('sta:sync', client(0).row);
      pass(5);
    }
  };
  const leave = (mac: string) => network().site.connections.delete(mac);
  const macs = async () =>
    (await run('list_clients', { fields: ['mac'] })).map((row: any) => row.mac);

  let now = Date.now();
  beforeEach(() => {
    vi.useFakeTimers({ now: (now += 3_600_000), toFake: ['Date', 'setInterval', 'clearInterval'] });
  });
  afterEach(async () => {
    server.simulator.faults.clear();
    pass(150);
    await ended();
    vi.useRealTimers();
    server.simulator.reset();
  });

  it("gives the console's own answers without a request, and says how old they are", async () => {
    const { row } = client();
    const calls: [string, object][] = [
      ['list_clients', {}],
      ['list_clients', { limit: 100, sort: '-signal' }],
      ['list_clients', { search: row.hostname, fields: ['*'] }],
      ['list_clients', { where: `mac=${row.mac.toUpperCase()}` }],
      ['get_client_stats', { mac: row.mac }],
      ['get_client_stats', { mac: row.hostname.toUpperCase() }],
    ];
    const asked = [];
    for (const call of calls) asked.push(await run(...call));
    await follow();
    pass(7);

    for (const [place, call] of calls.entries()) {
      const reply = await run(...call);
      const { read_at, ...rest } = Array.isArray(reply) ? reply[0] : reply;
      expect(Date.parse(read_at)).toBe(now);
      const before = Array.isArray(reply) ? asked[place][0] : asked[place];
      expect(rest).toEqual(before);
    }
    expect(reads()).toEqual([]);
  });

  it('shows a changed row at once', async () => {
    await follow();
    const { row } = client();
    await send('sta:sync', { ...row, ip: '10.9.9.9', x_password: 'hunter2' });
    expect((await stats(row.mac)).ip).toBe('10.9.9.9');
    const [found] = await run('list_clients', { search: '10.9.9.9', fields: ['*'] });
    expect(found).toMatchObject({ mac: row.mac, x_password: '[REDACTED]' });
    expect(reads()).toEqual([]);
  });

  it('asks for a client that joins, and for no other', async () => {
    await follow();
    const user = { ...client().user, _id: 'new', mac: NEW_MAC };
    network().site.rows('user').push(user);
    network().site.connections.set(NEW_MAC, { uptime: 1 });
    await send('sta:sync', network().site.withConnection(user));
    expect(await macs()).toContain(NEW_MAC);
    expect(await macs()).toHaveLength(201);
    expect(reads()).toEqual([`stat/sta/${NEW_MAC}`]);
  });

  it('drops a client that leaves, though its rows still come, and keeps one that only roams', async () => {
    await follow();
    const [{ row: gone }, { row: roaming }] = [client(20), client(21)];
    leave(gone.mac);
    await send(
      'events',
      { key: 'EVT_WG_Disconnected', guest: gone.mac },
      { key: 'EVT_WU_Disconnected', user: roaming.mac },
    );
    await expect(stats(gone.mac)).rejects.toThrow('not connected');
    expect(await macs()).toContain(roaming.mac);
    await send('sta:sync', gone);
    expect(await macs()).not.toContain(gone.mac);
    expect(reads()).not.toContain('stat/sta');
  });

  it('reads the whole list once if many clients are in doubt', async () => {
    await follow();
    const gone = Array.from({ length: 17 }, (_, place) => client(place).row.mac);
    gone.forEach(leave);
    await send('user:delete', ...gone.map((mac) => ({ mac })));
    expect(await macs()).toHaveLength(183);
    expect(await macs()).toHaveLength(183);
    expect(reads()).toEqual(['stat/sta']);
  });

  it('drops a client that leaves without a frame at the next resync', async () => {
    await follow();
    const { mac } = client().row;
    leave(mac);
    await passHearing(25);
    expect(Date.parse((await stats(mac)).read_at)).toBe(now);
    await passHearing(5);
    await until(async () => Date.parse((await page()).read_at) === now + 30_000);
    expect(await macs()).not.toContain(mac);
  });

  it('keeps what it hears while a resync is under way', async () => {
    await follow();
    const { row } = client();
    const { promise, release } = gate();
    server.simulator.faults.add({ path: /stat\/sta$/, until: promise });
    await passHearing(30);
    await until(() => reads().includes('stat/sta'));
    await send('sta:sync', { ...row, ip: '10.9.9.9' });
    release();
    await until(async () => Date.parse((await stats(row.mac)).read_at) > now);
    expect((await stats(row.mac)).ip).toBe('10.9.9.9');
  });

  it('asks the console once a resync that hangs has left the list too old', async () => {
    await follow();
    const { promise, release } = gate();
    server.simulator.faults.add({ path: /stat\/sta$/, until: promise });
    await passHearing(45);
    expect(await stats(client().row.mac)).toHaveProperty('read_at');
    await passHearing(5);
    expect(await stats(client().row.mac)).not.toHaveProperty('read_at');
    release();
  });

  it('asks for a client whose frame holds only part of its row', async () => {
    await follow();
    const { row } = client();
    await send('sta:sync', { mac: row.mac, signal: -1 });
    const { result } = await run('list_clients', { limit: 21 });
    expect(result[20]).toMatchObject({ ip: row.ip, uptime: row.uptime });
    expect(reads()).toEqual([`stat/sta/${row.mac}`]);
  });

  it('leaves a shared or former name, and an empty answer, to the console', async () => {
    const { row } = client(30);
    network()
      .site.rows('user')
      .push({ _id: 'old', mac: NEW_MAC, name: row.name, hostname: row.hostname });
    await follow();
    await expect(stats(row.hostname)).rejects.toThrow('fits 2 records');

    const { user, row: renamed } = client();
    Object.assign(user, { name: 'Other', hostname: 'other' });
    await send('sta:sync', client().row);
    await expect(stats(renamed.hostname)).rejects.toThrow('No client has');

    expect(reads()).not.toContain('stat/sta');
    expect(await run('list_clients', { search: 'nobody at all' })).toEqual([]);
    expect(reads()).toContain('stat/sta');
  });

  it('keeps a reply within its size, age and all', async () => {
    await follow();
    const fields = [
      '_id',
      'mac',
      'hostname',
      'ip',
      'network',
      'uptime',
      'is_wired',
      'essid',
      'oui',
    ];
    const reply = await run('list_clients', { fields });
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(48_000);
    expect(reply).toMatchObject({ total: 200, next_cursor: null, read_at: expect.any(String) });
  });

  it('holds to scopes and denials', async () => {
    await follow();
    const args = { limit: 200 };
    expect(JSON.stringify(await run('list_clients', args))).toContain('"ap_name"');
    const shown = await run('list_clients', args, 'blind');
    expect(shown[0]).toHaveProperty('read_at');
    expect(JSON.stringify(shown)).not.toContain('"ap_name"');
    expect((await server.call('list_clients', args, { as: 'barred' })).ok).toBe(false);
  });

  it('is not used by a plan, for all controllers, or for compact rows', async () => {
    await follow();
    const { mac } = client().row;
    leave(mac);
    await expect(run('reconnect_client', { mac, dry_run: true })).rejects.toThrow('not connected');
    for (const args of [{ controller: '*' }, { compact: true }])
      expect(await run('list_clients', { ...args, search: mac })).toEqual([]);
  });

  it('ends with a write, and begins again only when the console has settled', async () => {
    await follow();
    const { mac } = client().row;
    await run('block_client', { mac });
    expect(await macs()).not.toContain(mac);
    await ended();
    pass(15);
    await follow();
    expect(await macs()).not.toContain(mac);
  });

  it("ends with another process's write", async () => {
    await follow();
    const shared = { ...server.simulator.env, MCP_UNIFI_DATA_DIR: server.dataDir };
    const other = await startTestServer({ simulator: { apps: [] }, env: { ...env, ...shared } });
    const { mac } = client().row;
    await other.run('block_client', { mac }).finally(() => other.close());
    expect(await macs()).not.toContain(mac);
  });

  it('asks the console while the socket is silent', async () => {
    await follow();
    pass(11);
    await send('device:sync', { mac: NEW_MAC });
    expect(await page()).not.toHaveProperty('read_at');
    await sync();
    expect(await page()).toHaveProperty('read_at');
  });

  it('ends two minutes after the last listing', async () => {
    await follow();
    await passHearing(115);
    expect(sockets()).toHaveLength(1);
    await passHearing(5);
    await ended();
  });

  it('passes over frames about other things', async () => {
    await follow();
    await send('something:new', { user: 'events' });
    await send('events', { key: 'EVT_AP_Restarted' });
    expect(await page()).toHaveProperty('read_at');
    expect(reads()).toEqual([]);
  });

  it.each<[string, () => unknown]>([
    ['a dropped socket', () => sockets()[0]!.terminate()],
    ['a cut frame', () => sockets()[0]!.send('{"meta":{"message":"sta:sync"},"data":[{')],
    ['a row without a MAC', () => network().emit([{ ip: '10.0.0.1' }], { message: 'sta:sync' })],
    ['an unknown frame about clients', () => network().emit([{}], { message: 'sta:gone' })],
    ['a restart', () => server.simulator.faults.gone().then(() => server.simulator.faults.back())],
    [
      'a resync that fails',
      () => {
        server.simulator.faults.add({ path: 'list/user', status: 400 });
        return passHearing(30);
      },
    ],
  ])('asks the console after %s, and tries again five minutes later', async (_, happen) => {
    await follow();
    await happen();
    await until(async () => !(await page()).read_at);
    await ended();
    server.simulator.faults.clear();
    const follows = vi.spyOn(server.app.get(ConsoleRegistry).reader('default'), 'follow');
    await page();
    expect(follows).not.toHaveBeenCalled();
    follows.mockRestore();
    pass(301);
    await follow();
  });

  it('reads nothing in the background from a console that sends no client rows', async () => {
    await open();
    pass(30);
    await ended();
    expect(reads()).toEqual(['stat/sta']);
  });
});

it.each([
  ['with the cache off', { env: { MCP_UNIFI_CACHE_TTL_MS: '0' } }],
  ['when it is turned off', { env: { MCP_UNIFI_LIVE_CLIENTS: 'false' } }],
  ["with the Python server's replies", { env: { MCP_UNIFI_RESPONSE_DETAIL: 'full' } }],
  ['without a login', { env: KEY_ONLY }],
  ['for a short list', { simulator: { clients: 99, apps: [] } }],
])('opens no socket %s', async (_, options: any) => {
  const server = await startTestServer({ simulator, ...options, env: { ...env, ...options.env } });
  const follows = vi.spyOn(server.app.get(ConsoleRegistry).reader('default'), 'follow');
  await server.run('list_clients').finally(() => server.close());
  expect(follows).not.toHaveBeenCalled();
});

it('closes its socket when the server stops', async () => {
  const server = await startTestServer({ simulator, env });
  const { sockets, follow } = driving(server);
  await follow();
  const closed = once(sockets()[0]!, 'close');
  await server.app.close();
  await closed;
  expect(sockets()).toEqual([]);
  await server.close();
});

function gate() {
  let release!: () => void;
  return { promise: new Promise<void>((resolve) => (release = resolve)), release };
}
