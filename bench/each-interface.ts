import { median } from 'es-toolkit/math';
import { Child, type Env, MAIN } from './child.js';
import { type Site, startConsole } from './console.js';
import { INTERFACES, ourEnv, startOurs } from './contenders.js';
import type { HttpSession, Session } from './sessions.js';

const RUNS = 3;
const CLI = 'command line';

export type Jobs = Readonly<Record<string, (run: number) => [tool: string, args: object]>>;

/** A row for each job: the server's CPU for it, with its confirmation, through each interface. */
export async function cpuByInterface(
  jobs: Jobs,
  site: Site,
  env?: Env,
): Promise<Record<string, string | number>[]> {
  const columns: Record<string, Record<string, number>> = {};
  for (const via of [...INTERFACES, CLI] as const) {
    await using unifi = await startConsole(site);
    await using session = await startOurs(via === CLI ? 'HTTP' : via, ourEnv(unifi, env));
    const call = via === CLI ? byCommand(session as HttpSession) : session.json.bind(session);
    for (const [job, callOf] of Object.entries(jobs)) {
      (columns[job] ??= {})[via] = await medianCpu(session, async (run) => {
        const { preview, token } = await call(...callOf(run));
        if (preview && token) await call('confirm_destructive_action', { token });
      });
    }
  }
  return Object.entries(columns).map(([Call, ms]) => ({ Call, ...ms }));
}

function byCommand({ url, token }: HttpSession): Session['json'] {
  return async (tool, args) => {
    const given = Object.entries(args ?? {}).map(
      ([name, value]) =>
        `--arg=${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    const words = ['call', tool, ...given, '--json', '--url', url];
    return JSON.parse(await new Child([MAIN, ...words], { MCP_UNIFI_AUTH_TOKEN: token }).output());
  };
}

async function medianCpu(
  { server }: Session,
  work: (run: number) => Promise<void>,
): Promise<number> {
  const costs: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const before = await server.usage();
    await work(run);
    costs.push((await server.usage()).cpuMs - before.cpuMs);
  }
  return median(costs);
}
