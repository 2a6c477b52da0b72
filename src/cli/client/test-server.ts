import { messageOf } from '../../common/errors.js';
import type { Status } from '../../rest/status.js';
import { print } from '../print.js';
import { CommandError } from '../run-command.js';
import { jsonOf, ServerClient, type ClientOptions } from './server-client.js';

type Check = { check: string; ok: boolean; detail: string };
type Controller = { name: string; reachable: boolean; version?: string; error?: string };

/** Follows the way of a call, from the listener to each console, and changes nothing. */
export async function testServer(options: ClientOptions): Promise<void> {
  const server = ServerClient.from(options);
  const status = await server.get<Status>('/status');
  const controllers = await server.get<Controller[]>('/status/controllers');
  const checks: Check[] = [
    { check: 'server', ok: true, detail: `${status.version} at ${server.url}` },
    { check: 'token', ok: true, detail: status.client_id ?? 'authentication is off' },
    await attempt(
      'readiness',
      async () => (await server.get<{ status: string }>('/health/ready')).status,
    ),
    await attempt('mcp', async () => {
      const listing = await server.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/list' });
      const { result } = jsonOf<{ result: { tools: unknown[] } }>(listing);
      return `${result.tools.length} tools`;
    }),
    ...controllers.map(({ name, reachable, version, error }) => ({
      check: `controller ${name}`,
      ok: reachable && error === undefined,
      detail: error ?? `${version ?? 'reachable'}${status.simulated ? ' (simulated)' : ''}`,
    })),
  ];
  print(checks, options);
  const failed = checks.filter(({ ok }) => !ok).length;
  if (failed > 0) throw new CommandError(`${failed} of ${checks.length} checks failed.`);
}

function attempt(check: string, run: () => Promise<string>): Promise<Check> {
  return run().then(
    (detail) => ({ check, ok: true, detail }),
    (error: unknown) => ({ check, ok: false, detail: messageOf(error) }),
  );
}
