import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Agent, request } from 'undici';
import { Child, type Env, MAIN, newFolder } from './child.js';
import type { SimulatedConsole } from './console.js';
import { HttpSession, RestSession, type Session, StdioSession } from './sessions.js';

export const INTERFACES = ['stdio', 'HTTP', 'REST'] as const;
export type Interface = (typeof INTERFACES)[number];
export const NO_CACHE: Env = { MCP_UNIFI_CACHE_TTL_MS: '0' };
export const ALL_MODULES: Env = {
  MCP_UNIFI_MODULES_ENABLED: 'network,protect,access',
  MCP_UNIFI_ACCESS_WRITES: 'true',
};
export const ROWS = 100;

export interface Contender {
  readonly name: string;
  start(unifi: SimulatedConsole): Promise<Session>;
  /** The tool and arguments that list `ROWS` clients. */
  listClients(unifi: SimulatedConsole): Promise<[string, object]>;
}

/** Default settings, but for a rate limit that is counted and never reached. */
export function ourEnv(unifi: Pick<SimulatedConsole, 'env'>, env: Env = {}): Env {
  return {
    ...unifi.env,
    MCP_UNIFI_DATA_DIR: newFolder(),
    MCP_UNIFI_RATE_LIMIT: '1000000/s',
    ...env,
  };
}

export async function startOurs(via: Interface, env: Env): Promise<Session> {
  if (via === 'stdio') {
    return StdioSession.open(new Child([MAIN], { ...env, MCP_TRANSPORT: 'stdio' }));
  }
  const token = randomBytes(24).toString('hex');
  const modules = (env.MCP_UNIFI_MODULES_ENABLED ?? 'network').replaceAll(',', '|');
  const http = { MCP_HOST: '127.0.0.1', MCP_PORT: '0' };
  const scoped = { MCP_UNIFI_AUTH_TOKENS: `bench:${token}:${modules}` };
  const server = new Child([MAIN], { ...env, ...http, ...scoped });
  const url = await Promise.race([announcedUrl(server), server.ended]);
  return new (via === 'HTTP' ? HttpSession : RestSession)(server, url, token);
}

export function ours(via: Interface, env?: Env): Contender {
  return {
    name: `mcp-unifi, ${via}`,
    start: (unifi) => startOurs(via, ourEnv(unifi, env)),
    listClients: async () => ['list_clients', { limit: ROWS }],
  };
}

export const PEERS: readonly [Contender, Contender] = [
  {
    name: 'unifi-mcp 0.1.0',
    start: ({ address, env }) =>
      startPeer('unifi-mcp', {
        UNIFI_API_URL: `https://${address}`,
        UNIFI_API_KEY: env.UNIFI_API_KEY!,
      }),
    listClients: async () => ['list_clients', { limit: ROWS }],
  },
  {
    name: '@owine/unifi-network-mcp 2.14.0',
    start: ({ address, env }) =>
      startPeer('@owine/unifi-network-mcp', {
        UNIFI_NETWORK_HOST: address,
        UNIFI_NETWORK_API_KEY: env.UNIFI_API_KEY!,
        UNIFI_NETWORK_VERIFY_SSL: 'false',
      }),
    listClients: async (unifi) => [
      'unifi_list_clients',
      { siteId: await siteIdOf(unifi), limit: ROWS },
    ],
  },
];

function startPeer(name: string, env: Env): Promise<Session> {
  const main = join(import.meta.dirname, 'node_modules', name, 'dist/index.js');
  return StdioSession.open(new Child([main], env));
}

export async function siteIdOf(unifi: SimulatedConsole): Promise<string> {
  return (await readIntegration(unifi, 'sites'))[0].id;
}

export async function readIntegration(
  { address, env }: SimulatedConsole,
  path: string,
): Promise<any[]> {
  const { body } = await request(`https://${address}/proxy/network/integration/v1/${path}`, {
    headers: { 'x-api-key': env.UNIFI_API_KEY },
    dispatcher: new Agent({ connect: { rejectUnauthorized: false }, pipelining: 0 }),
  });
  return ((await body.json()) as any).data;
}

function announcedUrl({ process }: Child): Promise<string> {
  return new Promise((resolve) => {
    const look = (chunk: Buffer): void => {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(chunk.toString())?.[0];
      if (url) resolve(url);
    };
    for (const log of [process.stdout, process.stderr]) log.on('data', look);
  });
}
