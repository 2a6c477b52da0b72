import { on } from 'node:events';
import { Child, type Env, MAIN } from './child.js';

export interface Site {
  readonly clients: number;
  readonly delayMs?: number;
  readonly sites?: number;
  /** Network 9, 10 or 11. */
  readonly profile?: number;
  /** Puts this many such consoles behind the simulated cloud. */
  readonly cloud?: { readonly consoles: number; readonly offline: number };
}

export interface SimulatedConsole extends AsyncDisposable {
  readonly env: Env;
  readonly address: string;
}

/** The simulator in a process of its own, with a device for every ten clients, up to 200. */
export async function startConsole({
  clients,
  delayMs = 0,
  sites = 1,
  profile = 10,
  cloud,
}: Site): Promise<SimulatedConsole> {
  const flags = { clients, devices: Math.min(200, clients / 10), delay: delayMs, sites, profile };
  const args = Object.entries({ ...flags, ...cloud }).map(([name, value]) => `--${name}=${value}`);
  const child = new Child([MAIN, 'simulator', '--json', ...args]);
  const env = await Promise.race([firstJson(child), child.ended]);
  return {
    env,
    address: `${env.UNIFI_HOST}:${env.UNIFI_PORT}`,
    [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
  };
}

async function firstJson({ process }: Child): Promise<Env> {
  let printed = '';
  for await (const [chunk] of on(process.stdout, 'data')) {
    printed += chunk;
    if (printed.trimEnd().endsWith('}')) break;
  }
  return JSON.parse(printed);
}
