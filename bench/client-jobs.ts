import { ok, strictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import type { SimulatedConsole } from './console.js';
import { NO_CACHE, ours, PEERS, readIntegration, ROWS, siteIdOf } from './contenders.js';
import type { Disposables } from './disposables.js';
import type { Session } from './sessions.js';

/** The most that the Integration API sends at once. */
const PAGE = 200;

const JOBS = ['list', 'mac', 'name'] as const;
export type Job = (typeof JOBS)[number];
export const TITLES: Record<Job, string> = {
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
export interface Way {
  readonly server: string;
  readonly how: string;
  readonly session: Session;
  readonly run: () => Promise<Buffer>;
  readonly isPeer?: boolean;
  /** Set on our ways that give richer rows than the peers give. */
  readonly isRicher?: boolean;
}

/** BENCH_CLIENTS and BENCH_JOBS pick a part. */
export const SIZES = process.env.BENCH_CLIENTS?.split(',').map(Number) ?? [200, 2000, 20_000];
export const CHOSEN_JOBS = JOBS.filter((job) => process.env.BENCH_JOBS?.includes(job) ?? true);

/** Each way to do the job on a site of so many clients. Each is run once, to check its reply. */
type WaysTo = (job: Job, clients: number) => Promise<Way[]>;

/** Starts every server, with nothing cached. They end with `started`. */
export async function startServers(unifi: SimulatedConsole, started: Disposables): Promise<WaysTo> {
  const plain = started.use(await PEERS[0].start(unifi));
  const owine = started.use(await PEERS[1].start(unifi));
  const stdio = started.use(await ours('stdio', NO_CACHE).start(unifi));
  const http = started.use(await ours('HTTP', NO_CACHE).start(unifi));
  return async (job, clients) => {
    const siteId = await siteIdOf(unifi);
    const middle = `sites/${siteId}/clients?offset=${clients / 2}&limit=1`;
    const [wanted] = await readIntegration(unifi, middle);
    const ways = [
      ...peerWays(job, plain, owine, siteId, wanted),
      ...ourWays(job, 'stdio', stdio, wanted),
      ...ourWays(job, 'HTTP', http, wanted),
    ];
    for (const way of ways) await check(job, way, wanted);
    return ways;
  };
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
  return calls[job].map(([how, tool, args], index) => ({
    server: `mcp-unifi, ${via}`,
    how,
    session,
    isRicher: index > 0,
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
