import { ok, strictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import { maxBy, median } from 'es-toolkit';
import { startConsole } from '../console.js';
import { NO_CACHE, ours, PEERS, readIntegration, ROWS, siteIdOf } from '../contenders.js';
import { type Load, load } from '../measure.js';
import { replay, type ReplayedConsole } from '../replay.js';
import { printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

const SIZES = process.env.BENCH_CLIENTS?.split(',').map(Number) ?? [200, 2000, 20_000];
/** For each way, on the first site. Every server's time falls over its first few thousand calls. */
const WARM_UP_SECONDS = 3;
const SECONDS = 0.4;
const ROUNDS = 3;
/** The most that the Integration API sends at once. */
const PAGE = 200;

const JOBS = ['list', 'mac', 'name'] as const;
type Job = (typeof JOBS)[number];
const TITLES: Record<Job, string> = {
  list: `Listing ${ROWS} clients`,
  mac: 'Finding a client by MAC',
  name: 'Finding a client by name',
};

/** The client to find, which is in the middle of the list. */
interface Wanted {
  readonly name: string;
  readonly macAddress: string;
}

/** One server's way to do a job. It resolves to the last reply. */
interface Way {
  readonly server: string;
  readonly how: string;
  readonly session: Session;
  readonly run: () => Promise<Buffer>;
  readonly isPeer?: boolean;
}

/** One call at a time with nothing cached, as a model calls. BENCH_CLIENTS and BENCH_JOBS pick a part. */
export async function oneCaller(): Promise<void> {
  const jobs = JOBS.filter((job) => process.env.BENCH_JOBS?.includes(job) ?? true);
  const tables = new Map(jobs.map((job) => [job, [] as Record<string, string | number>[]]));
  await using first = await startConsole({ clients: 200 });
  await using unifi = await replay(first);
  await using plain = await PEERS[0].start(unifi);
  await using owine = await PEERS[1].start(unifi);
  await using stdio = await ours('stdio', NO_CACHE).start(unifi);
  await using http = await ours('HTTP', NO_CACHE).start(unifi);
  for (const clients of SIZES) {
    await using simulator = await startConsole({ clients });
    unifi.switchTo(simulator);
    const siteId = await siteIdOf(unifi);
    const middle = `sites/${siteId}/clients?offset=${clients / 2}&limit=1`;
    const [wanted] = await readIntegration(unifi, middle);
    for (const [job, rows] of tables) {
      const ways = [
        ...peerWays(job, plain, owine, siteId, wanted),
        ...ourWays(job, 'stdio', stdio, wanted),
        ...ourWays(job, 'HTTP', http, wanted),
      ];
      for (const way of ways) {
        await check(job, way, wanted);
        if (clients === SIZES[0]) await load(way.session.server, way.run, WARM_UP_SECONDS, 1);
      }
      rows.push(...(await compare(ways, unifi)).map((row) => ({ Clients: clients, ...row })));
    }
  }
  for (const [job, rows] of tables) printTable(`${TITLES[job]}: one caller, nothing cached`, rows);
}

/** A peer is given the site's id. The Integration API cannot filter clients by name. */
function peerWays(job: Job, plain: Session, owine: Session, siteId: string, wanted: Wanted): Way[] {
  const list = (args: object): Promise<Buffer> =>
    owine.call('unifi_list_clients', { siteId, ...args });
  const pageUntilFound = async (offset = 0): Promise<Buffer> => {
    const reply = await list({ offset, limit: PAGE });
    return reply.includes(`"${wanted.name}"`) ? reply : pageUntilFound(offset + PAGE);
  };
  const [first, second] = [plain, owine].map((session, index) => ({
    server: PEERS[index]!.name,
    session,
    isPeer: true,
  }));
  // The first peer cuts each reply at 100 rows and takes no offset, so it cannot get to the client.
  if (job === 'name') return [{ ...second!, how: 'pages until found', run: pageUntilFound }];
  const args =
    job === 'list' ? { limit: ROWS } : { filter: `macAddress.eq('${wanted.macAddress}')` };
  const how = Object.keys(args).join();
  return [
    { ...first!, how, run: () => plain.call('list_clients', args) },
    { ...second!, how, run: () => list(args) },
  ];
}

/** The first way gives at least what the peers give. The second is `list_clients` with its usual rows. */
function ourWays(job: Job, via: string, session: Session, { name, macAddress }: Wanted): Way[] {
  const calls: Record<Job, [how: string, tool: string, args: object][]> = {
    list: [
      ['`compact`', 'list_clients', { limit: ROWS, compact: true }],
      ['default rows', 'list_clients', { limit: ROWS }],
    ],
    mac: [
      ['`get_client_stats`', 'get_client_stats', { mac: macAddress }],
      ['`where`', 'list_clients', { where: `mac=${macAddress}` }],
    ],
    name: [
      ['`get_client_stats`', 'get_client_stats', { mac: name }],
      ['`search`', 'list_clients', { search: name }],
    ],
  };
  return calls[job].map(([how, tool, args]) => ({
    server: `mcp-unifi, ${via}`,
    how,
    session,
    // The server remembers arguments that it has checked, and a model seldom repeats any. An id
    // of the kind that n8n adds to each call makes them new.
    run: () => session.call(tool, { ...args, toolCallId: randomUUID() }),
  }));
}

async function check(job: Job, { server, how, session, run }: Way, wanted: Wanted): Promise<void> {
  const text = session.textOf(await run());
  const problem = `${server} (${how}) gave other rows`;
  if (job === 'list') strictEqual(text.match(/"mac(Address)?":/g)?.length, ROWS, problem);
  else ok(text.includes(wanted.macAddress) && text.includes(wanted.name), problem);
}

/** The ways take turns in each round, so that a busy moment does not fall on one of them alone. */
async function compare(
  ways: readonly Way[],
  { served }: ReplayedConsole,
): Promise<Record<string, string | number>[]> {
  const results = [];
  for (const way of ways) {
    const before = { ...served };
    await way.run();
    const [requests, bytes] = [served.requests - before.requests, served.bytes - before.bytes];
    results.push({ ...way, requests, bytes, rounds: [] as Load[] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { session, run, rounds } of results)
      rounds.push(await load(session.server, run, SECONDS, 1));
  }
  const speedOf = ({ rounds }: { rounds: Load[] }): number =>
    median(rounds.map(({ perSecond }) => perSecond));
  const peers = results.filter(({ isPeer }) => isPeer);
  const best = speedOf(maxBy(peers, speedOf)!);
  return results.map((result) => ({
    Server: result.server,
    How: result.how,
    'Jobs a second': speedOf(result),
    '÷ best peer': times(speedOf(result) / best),
    'CPU, ms': median(result.rounds.map(({ cpuMs }) => cpuMs)),
    Requests: result.requests,
    'From the console, KB': result.bytes / 1000,
  }));
}
