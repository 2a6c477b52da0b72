import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { promisify } from 'node:util';
import { pickBy } from 'es-toolkit/object';

/** A user's environment: their npm settings, but nothing of this checkout or of a real console. */
export const userEnv = {
  ...pickBy(process.env, (_, name) => !/^(npm_|MCP_|UNIFI_|NODE_ENV|VITEST)/.test(String(name))),
  PATH: process.env
    .PATH!.split(':')
    .filter((part) => !part.includes('node_modules'))
    .join(':'),
  npm_config_audit: 'false',
} as Record<string, string>;

/** Runs a script that must succeed, and gives its output. */
export async function sh(script: string, cwd: string, env = userEnv): Promise<string> {
  try {
    return (await promisify(execFile)('bash', ['-ec', script], { cwd, env })).stdout;
  } catch (error: any) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

export async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}
