import { ok, strictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import { maxBy, median, range, round, sumBy, unzip } from 'es-toolkit';
import { startConsole } from '../console.js';
import { NO_CACHE, ours, PEERS, readIntegration, ROWS, siteIdOf } from '../contenders.js';
import { LiveServer } from '../live-server.js';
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
/** More than the replies that the server keeps with one list. */
const VARIANTS = 21;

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
  readonly live?: LiveServer;
}

type Call = [how: string, tool: string, args: object];
type Row = Record<string, string | number>;

/** One call at a time with nothing cached, as a model calls. BENCH_CLIENTS and BENCH_JOBS pick a part. */
export async function oneCaller(): Promise<void> {
  const isPicked = (job: string): boolean => process.env.BENCH_JOBS?.includes(job) ?? true;
  const tables = new Map(JOBS.filter(isPicked).map((job) => [job, [] as Row[]]));
  const costs: Row[] = [];
  await using first = await startConsole({ clients: 200 });
  await using unifi = await replay(first);
  await using plain = await PEERS[0].start(unifi);
  await using owine = await PEERS[1].start(unifi);
  await using stdio = await ours('stdio', NO_CACHE).start(unifi);
  await using http = await ours('HTTP', NO_CACHE).start(unifi);
  for (const clients of SIZES) {
    await using simulator = await startConsole({ clients });
    await unifi.switchTo(simulator);
    const siteId = await siteIdOf(unifi);
    const middle = `sites/${siteId}/clients?offset=${clients / 2}&limit=${VARIANTS}`;
    const nearby: Wanted[] = await readIntegration(unifi, middle);
    const wanted = nearby[0]!;
    await using liveStdio = await LiveServer.start('stdio', simulator);
    await using liveHttp = await LiveServer.start('HTTP', simulator);
    for (const [job, rows] of tables) {
      const ways = [
        ...peerWays(job, plain, owine, siteId, wanted),
        ...ourWays(job, 'stdio', stdio, wanted),
        ...ourWays(job, 'HTTP', http, wanted),
        ...liveWays(job, liveStdio, nearby),
        ...liveWays(job, liveHttp, nearby),
      ];
      for (const way of ways) {
        await way.live?.follow();
        await check(job, way, wanted);
        if (clients === SIZES[0] || way.live)
          await load(way.session.server, way.run, WARM_UP_SECONDS, 1);
      }
      rows.push(...(await compare(ways, unifi)).map((row) => ({ Clients: clients, ...row })));
    }
    if (isPicked('cost')) costs.push({ Clients: clients, ...(await liveStdio.costs()) });
  }
  for (const [job, rows] of tables) printTable(`${TITLES[job]}: one caller, nothing cached`, rows);
  if (isPicked('cost')) printTable('What keeping the clients live costs, stdio', costs);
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
function callsFor(job: Job, { name, macAddress }: Wanted, limit = ROWS): Call[] {
  const calls: Record<Job, Call[]> = {
    list: [
      ['`compact`', 'list_clients', { limit, compact: true }],
      ['default rows', 'list_clients', { limit }],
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
  return calls[job];
}

/**
 * The server remembers arguments that it has checked, and a model seldom repeats any. An id of the
 * kind that n8n adds to each call makes them new.
 */
function callAnew(session: Session, [, tool, args]: Call): Promise<Buffer> {
  return session.call(tool, { ...args, toolCallId: randomUUID() });
}

function ourWays(job: Job, via: string, session: Session, wanted: Wanted): Way[] {
  return callsFor(job, wanted).map((call) => ({
    server: `mcp-unifi, ${via}`,
    how: `${call[0]}, asks`,
    session,
    run: () => callAnew(session, call),
  }));
}

/** Each call asks for another client or number of rows, so that no reply is used twice. */
function liveWays(job: Job, live: LiveServer, nearby: readonly Wanted[]): Way[] {
  const limits = [ROWS, ...range(1, VARIANTS / 2).flatMap((more) => [ROWS + more, ROWS - more])];
  const variants = nearby.map((wanted, place) => callsFor(job, wanted, limits[place]));
  const ways = unzip(variants).map((calls): Way => {
    let made = 0;
    return {
      server: `mcp-unifi, ${live.via}`,
      how: `${calls[0]![0]}, live`,
      session: live.session,
      live,
      run: () => callAnew(live.session, calls[made++ % VARIANTS]!),
    };
  });
  // Compact rows always come from the console.
  return job === 'list' ? ways.slice(1) : ways;
}

async function check(job: Job, { server, how, session, run }: Way, wanted: Wanted): Promise<void> {
  const text = session.textOf(await run());
  const problem = `${server} (${how}) gave other rows`;
  if (job === 'list') strictEqual(text.match(/"mac(Address)?":/g)?.length, ROWS, problem);
  else ok(text.includes(wanted.macAddress) && text.includes(wanted.name), problem);
}

/** The ways take turns in each round, so that a busy moment does not fall on one of them alone. */
async function compare(ways: readonly Way[], unifi: ReplayedConsole): Promise<Row[]> {
  const results = ways.map((way) => ({ ...way, requests: 0, bytes: 0, rounds: [] as Load[] }));
  for (let turn = 0; turn < ROUNDS; turn++) {
    for (const result of results) {
      const { session, run, live, rounds } = result;
      await live?.follow();
      const { served } = live?.unifi ?? unifi;
      const before = { ...served };
      const measure = (): Promise<Load> => load(session.server, run, SECONDS, 1);
      rounds.push(await (live ? live.withAllFrames(measure) : measure()));
      result.requests += served.requests - before.requests;
      result.bytes += served.bytes - before.bytes;
    }
  }
  const callsOf = ({ rounds }: { rounds: Load[] }): number => sumBy(rounds, ({ calls }) => calls);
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
    Requests: round(result.requests / callsOf(result), 1),
    'From the console, KB': round(result.bytes / callsOf(result) / 1000, 2),
  }));
}
