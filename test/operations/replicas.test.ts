import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { newForward } from '../changes/forwards.js';
import { eventually } from '../support/eventually.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import {
  type AtEnd,
  entriesIn,
  Installation,
  newGroup,
  type Server,
  simulate,
  TOKEN,
} from './installation.js';
import { expectEachOnce, Load, takeWrites } from './load.js';

type Three<T> = [T, T, T];

/** Three processes that start together on an empty database, each with a folder of its own. */
async function cluster(extra: Record<string, string>, atEnd: AtEnd = onTestFinished) {
  const database = await createDatabase();
  atEnd(() => database.drop());
  const simulator = await simulate({}, atEnd);
  const env = {
    ...simulator.env,
    MCP_UNIFI_DATABASE_URL: database.url,
    MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
    ...extra,
  };
  const sites = [1, 2, 3].map(() => new Installation(env, atEnd)) as Three<Installation>;
  const replicas = (await Promise.all(sites.map((site) => site.serve()))) as Three<Server>;
  const statuses = (route: string, token?: string) =>
    Promise.all(replicas.map(async (each) => (await each.request(route, undefined, token)).status));
  const issue = async (name: string, scope: string): Promise<string> =>
    (await replicas[0].request('POST /tokens', { name, scope })).body.token;
  return { database, simulator, sites, replicas, statuses, issue };
}

describe.skipIf(noPostgres)(`three replicas on ${POSTGRES}`, { timeout: 180_000 }, () => {
  const closers: (() => Promise<void>)[] = [];
  let shared: Awaited<ReturnType<typeof cluster>>;
  beforeAll(async () => {
    const env = {
      MCP_UNIFI_CACHE_TTL_MS: '600000',
      MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward',
      MCP_UNIFI_AUTH_TOKENS: `ops:${TOKEN}:*|admin|approve,agent:agent-token`,
    };
    shared = await cluster(env, (close) => closers.unshift(close));
  });
  beforeEach(() => void takeWrites(shared.simulator));
  afterAll(async () => {
    for (const close of closers) await close();
  });

  it('preview on one, confirm on the second and undo on the third', async () => {
    const { simulator, replicas } = shared;
    const [one, two, three] = replicas;
    const listed = async () =>
      (await one.call('list_firewall_groups', { search: 'Travels' })).body.length;
    await one.call('create_firewall_group', newGroup('Travels'));
    const before = simulator.snapshot();

    const { token } = (await one.call('delete_firewall_group', { group_id: 'Travels' })).body;
    expect(await listed()).toBe(1);
    const { change_id } = (await two.call('confirm_destructive_action', { token })).body;
    await eventually(async () => expect(await listed()).toBe(0));
    expect((await one.call('confirm_destructive_action', { token })).status).not.toBe(200);
    expect((await three.call('undo_change', { change_id })).status).toBe(200);
    expect(simulator.snapshot()).toEqual(before);
  });

  it('apply a change once when all three approve it at the same moment', async () => {
    const { simulator, replicas, issue } = shared;
    const held = await replicas[0].request(
      'POST /tools/create_port_forward',
      newForward('Held'),
      'agent-token',
    );
    const approver = await issue('approver', 'network|approve');
    const route = `POST /approvals/${held.body.change_id}/approve`;
    const answers = await Promise.all(replicas.map((each) => each.request(route, {}, approver)));
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409]);
    expect(takeWrites(simulator)).toHaveLength(1);
  });

  it('all refuse a token a second after the CLI has revoked it', async () => {
    const { sites, statuses, issue } = shared;
    const token = await issue('leaver', 'network');
    expect(await statuses('GET /status', token)).toEqual([200, 200, 200]);
    const revoking = sites[2].spawn(['token', 'revoke', 'leaver', '--json']);
    // Kept in use, so that no replica's copy merely goes stale.
    while (!revoking.stdout) await Promise.all([statuses('GET /status', token), sleep(50)]);
    await sleep(1000);
    expect(await statuses('GET /status', token)).toEqual([403, 403, 403]);
  });

  it('refuse writes and issued tokens while the database is away', async () => {
    const { database, simulator, replicas, statuses, issue } = await cluster({});
    const token = await issue('stranded', 'network');
    const write = () => replicas[1].call('create_firewall_group', newGroup('Patient'));
    await replicas[1].call('list_networks');

    await database.goAway();
    await eventually(async () => {
      expect(await statuses('GET /status', token)).toEqual([503, 503, 503]);
      expect(await statuses('GET /health/ready')).toEqual([503, 503, 503]);
    });
    expect(await write()).toMatchObject({
      status: 503,
      body: { error: expect.stringContaining('database') },
    });
    expect(takeWrites(simulator)).toEqual([]);
    expect(await statuses('GET /health')).toEqual([200, 200, 200]);

    await database.comeBack();
    await eventually(async () => {
      expect(await statuses('GET /status', token)).toEqual([200, 200, 200]);
      expect(await statuses('GET /health/ready')).toEqual([200, 200, 200]);
    });
    expect((await write()).status).toBe(200);
  });

  it.each(['file', 'stdout'])('lose no entry when one is killed: %s sink', async (sink) => {
    const { simulator, sites, replicas } = await cluster({ MCP_UNIFI_AUDIT_SINK: sink });
    const [victim, survivor] = replicas;
    const entries = () =>
      sink === 'file'
        ? sites.flatMap((site) => site.entries())
        : replicas.flatMap(({ stdout }) => entriesIn(stdout));
    const load = new Load(100);
    const writes: string[] = [];
    let done = false;
    const stop = () => {
      writes.push(...takeWrites(simulator));
      return done;
    };
    const traffic = load.run(
      replicas.map(({ call }) => call),
      stop,
    );
    const tenMoreChanges = (from = load.changeIds.length) =>
      eventually(() => expect(load.changeIds.length).toBeGreaterThan(from + 10));

    await tenMoreChanges();
    victim.child.kill('SIGKILL');
    await victim.ended;
    await tenMoreChanges();
    done = true;
    await traffic;

    expectEachOnce(writes);
    await eventually(async () => {
      expect((await survivor.call('list_changes', { status: 'applying' })).body).toEqual([]);
      expect(load.missingFrom(entries())).toEqual([]);
      const changes = entries().filter(({ change_id }) => change_id);
      expect(changes.length).toBeGreaterThanOrEqual(writes.length);
    });
    if (sink !== 'file') return;
    await sites[0].serve();
    for (const site of sites) expect(await site.verify()).toMatchObject({ ok: true });
    await eventually(async () => {
      const { totals } = (await survivor.request('GET /audit/stats')).body;
      expect(totals.success + totals.error + totals.refused).toBe(entries().length);
    });
  });
});
