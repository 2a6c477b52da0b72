import { join } from 'node:path';
import { startSimulator } from '../../src/simulator/index.js';
import { Dice } from '../../test/support/dice.js';
import { type Place, PORTS } from '../../test/support/random-rules.js';
import { loadRandomSite } from '../../test/support/random-site.js';
import type { Env } from '../child.js';
import { ourEnv, startOurs } from '../contenders.js';
import { printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 2);
const USUAL = { networks: 50, rules: 500 };
const TENFOLD = { networks: 500, rules: 5000 };

const PRELOAD = JSON.stringify(join(import.meta.dirname, '../without-consequences.cjs'));
/** Without `compare`, the site is still read for the lockout check. Without `assessPlan`, it is not. */
const BASELINES = {
  'preview without consequences': 'compare',
  'preview without the lockout check either': 'assessPlan',
};

type Job = keyof ReturnType<typeof jobsOn> | keyof typeof BASELINES;

/** Questions about access, and the consequences in a preview, on a usual and a very large site. */
export async function access(): Promise<void> {
  for (const [label, env] of [
    ['cached', {}],
    // At 0 the server would also read a long list again for each of its pages.
    ['cache of 1 ms', { MCP_UNIFI_CACHE_TTL_MS: '1' }],
  ] as const) {
    const usual = await costsOn(USUAL, env);
    const tenfold = await costsOn(TENFOLD, env);
    const row = (job: Job, against?: Job) => ({
      Call: job,
      '50 networks, 500 policies': usual[job],
      Against: against ? `${times(usual[job] / usual[against])} ${against}` : '',
      'Ten times the size': tenfold[job],
      Growth: times(tenfold[job] / usual[job]),
    });
    printTable(`Access, ${label}, in ms of CPU`, [
      row('the first page of policies'),
      row('listing every policy'),
      row('`check_access`, one port', 'listing every policy'),
      row('`check_access`, all ports', 'listing every policy'),
      row('preview without the lockout check either'),
      row('preview without consequences'),
      row('preview of a policy', 'preview without consequences'),
      row('preview of a policy', 'preview without the lockout check either'),
    ]);
  }
}

/** Each question and preview differs from the last, so that no remembered answer is measured. */
function jobsOn(session: Session, places: readonly Place[], hasConsequences = true) {
  const dice = new Dice('questions');
  const ends = () => {
    const from = dice.pick(places);
    return { from: from.name, to: dice.pick(places.filter((place) => place !== from)).name };
  };
  const internal = places.find(({ name }) => name === 'Default')!.network!.firewall_zone_id;
  const others = places.filter(({ network }) => network && network.firewall_zone_id !== internal);
  const preview = async () => {
    const { _id, firewall_zone_id } = dice.pick(others).network!;
    const { impact } = await session.json('create_firewall_policy', {
      name: 'Bench',
      action: 'allow',
      source_zone: firewall_zone_id,
      source_network_ids: [_id],
      destination_zone: internal,
      protocol: 'tcp',
      destination_ports: String(2000 + dice.below(5000)),
      position: 'first',
      dry_run: true,
    });
    if (!impact.access === hasConsequences) throw new Error('The wrong preview was measured.');
  };
  return {
    'the first page of policies': () => session.call('list_firewall_policies'),
    'listing every policy': () => listPolicies(session),
    '`check_access`, one port': () =>
      session.call('check_access', { ...ends(), protocol: 'tcp', port: dice.pick(PORTS) }),
    '`check_access`, all ports': () => session.call('check_access', ends()),
    'preview of a policy': preview,
  };
}

async function listPolicies(session: Session, cursor?: string): Promise<void> {
  const { next_cursor } = await session.json('list_firewall_policies', { cursor });
  if (next_cursor) await listPolicies(session, next_cursor);
}

async function costsOn(size: typeof USUAL, env: Env): Promise<Record<Job, number>> {
  // Only the server's CPU counts, so the console can live in this process, where it can be filled.
  const simulator = await startSimulator({ apps: [] });
  try {
    const places = loadRandomSite(simulator.state.network.site, { seed: 1, ...size });
    const costs: Record<string, number> = {};
    const measure = async (session: Session, call: () => Promise<unknown>) => {
      // The first round warms up the compiler.
      await cpuPerCall(session, call, SECONDS);
      return cpuPerCall(session, call, SECONDS);
    };
    await using session = await startOurs('stdio', ourEnv(simulator, env));
    for (const [job, call] of Object.entries(jobsOn(session, places))) {
      costs[job] = await measure(session, call);
    }
    for (const [job, BENCH_WITHOUT] of Object.entries(BASELINES)) {
      const without = { ...env, BENCH_WITHOUT, NODE_OPTIONS: `--require ${PRELOAD}` };
      await using bare = await startOurs('stdio', ourEnv(simulator, without));
      // The other calls warm up code that a preview shares, so this server gets them too.
      const jobs = jobsOn(bare, places, false);
      for (const call of Object.values(jobs).slice(0, -1)) await cpuPerCall(bare, call, SECONDS);
      costs[job] = await measure(bare, jobs['preview of a policy']);
    }
    return costs;
  } finally {
    await simulator.close();
  }
}

/** One call at a time, since calls in flight together share their reads. */
async function cpuPerCall({ server }: Session, call: () => Promise<unknown>, seconds: number) {
  const before = await server.usage();
  const end = performance.now() + seconds * 1000;
  let calls = 0;
  for (; calls < 3 || performance.now() < end; calls++) await call();
  return ((await server.usage()).cpuMs - before.cpuMs) / calls;
}
