import { maxBy, median } from 'es-toolkit';
import { sampleReads } from '../../test/support/sample-reads.js';
import { Child, MAIN } from '../child.js';
import { type SimulatedConsole, startConsole } from '../console.js';
import { ALL_MODULES, INTERFACES, NO_CACHE, ourEnv, startOurs } from '../contenders.js';
import { medianTime } from '../measure.js';
import { figure, printTable, times } from '../report.js';
import type { HttpSession, Session } from '../sessions.js';

const SIZES = process.env.BENCH_CLIENTS?.split(',').map(Number) ?? [200, 2000, 20_000];
const CONDITIONS = [
  { label: 'cached', env: {} },
  { label: 'cache off', env: NO_CACHE },
];
const RUNS = 3;

type Call = [tool: string, args: object];

/** Beside each tool's plainest call: the ways to ask for a list that touch every row. */
const QUERIES: Call[] = [
  ['list_clients', { search: 'printer' }],
  ['list_clients', { where: 'signal<-70', sort: 'signal' }],
  ['list_clients', { sort: 'hostname' }],
  ['list_clients', { compact: true, search: 'printer' }],
  ['list_known_clients', { search: 'printer' }],
  ['list_devices', { search: 'switch' }],
];
/** These need a console of that version. */
const ON_OTHER_VERSIONS: Record<number, string[]> = {
  9: ['list_firewall_rules'],
  11: ['list_matter_nodes', 'list_thread_networks'],
};
const ON_COMMAND_LINE = [
  ...['list_clients', 'list_devices', 'get_timeline', 'check_access', 'diagnose_client'],
  ...['audit_security', 'export_config', 'list_config_history'],
];

interface Timing {
  readonly tool: string;
  readonly ms: number;
  /** The server's alone. */
  readonly cpuMs: number;
}

/**
 * Every read tool but those that wait for an event, one call at a time. BENCH_DETAIL=1 prints each
 * tool's time, and BENCH_CLIENTS picks the sizes.
 */
export async function reads(): Promise<void> {
  const rows = [];
  const commands = new Map<string, Record<string, number>>(
    ON_COMMAND_LINE.map((tool) => [tool, {}]),
  );
  for (const clients of SIZES) {
    await using unifi = await startConsole({ clients });
    await using nine = await startConsole({ clients, profile: 9 });
    await using eleven = await startConsole({ clients, profile: 11 });
    for (const { label, env } of CONDITIONS) {
      const medians: Record<string, number> = {};
      const all: Timing[] = [];
      for (const via of INTERFACES) {
        await using session = await startOurs(via, ourEnv(unifi, { ...ALL_MODULES, ...env }));
        const timings = await timeEach(session, [...(await callsOf(session)), ...QUERIES]);
        for (const [version, other] of Object.entries({ 9: nine, 11: eleven })) {
          await using own = await startOurs(via, ourEnv(other, env));
          const calls = ON_OTHER_VERSIONS[Number(version)]!.map((tool): Call => [tool, {}]);
          timings.push(...(await timeEach(own, calls)));
        }
        medians[`Median tool, ${via}`] = median(timings.map(({ ms }) => ms));
        all.push(...timings);
        const detail = timings.toSorted((a, b) => b.cpuMs - a.cpuMs).map((each) => ({ ...each }));
        if (process.env.BENCH_DETAIL) printTable(`${clients} clients, ${label}, ${via}`, detail);
      }
      const dearest = maxBy(all, ({ cpuMs }) => cpuMs)!;
      rows.push({
        Clients: clients,
        Console: label,
        ...medians,
        'Most CPU': `\`${dearest.tool}\` ${figure(dearest.cpuMs)}`,
        '÷ median': times(dearest.cpuMs / median(all.map(({ cpuMs }) => cpuMs))),
      });
    }
    for (const [tool, ms] of await timeCommands(unifi))
      commands.get(tool)![`${clients} clients`] = ms;
  }
  printTable('Every read, in ms', rows);
  printTable(
    'Reads from the command line, cache off, in ms',
    [...commands].map(([tool, taken]) => ({ Command: `\`call ${tool}\``, ...taken })),
  );
}

async function callsOf(session: Session): Promise<Call[]> {
  const { tools } = JSON.parse((await session.list()).toString()).result;
  return sampleReads(tools, (name, given) => session.json(name, given));
}

async function timeEach(session: Session, calls: readonly Call[]): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const call of calls) {
    const [name, args] = call;
    const before = await session.server.usage();
    const ms = await medianTime(RUNS, () => session.call(name, args));
    const cpuMs = ((await session.server.usage()).cpuMs - before.cpuMs) / RUNS;
    const tool = QUERIES.includes(call) ? `${name} ${JSON.stringify(args)}` : name;
    timings.push({ tool, ms, cpuMs });
  }
  return timings;
}

async function timeCommands(unifi: SimulatedConsole): Promise<[tool: string, ms: number][]> {
  await using session = (await startOurs('HTTP', ourEnv(unifi, NO_CACHE))) as HttpSession;
  const env = { MCP_UNIFI_AUTH_TOKEN: session.token };
  const timings: [string, number][] = [];
  for (const [tool, args] of await callsOf(session)) {
    if (!ON_COMMAND_LINE.includes(tool)) continue;
    const given = Object.entries(args).flatMap(([name, value]) => ['--arg', `${name}=${value}`]);
    const command = [MAIN, 'call', tool, ...given, '--url', session.url];
    timings.push([tool, await medianTime(RUNS, () => new Child(command, env).output())]);
  }
  return timings;
}
