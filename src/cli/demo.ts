import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSettings } from '../config/load-settings.js';
import type { PortOptions } from './commands/server.js';
import { makeFirstCalls } from './demo-calls.js';
import { print, printJson, printLine } from './print.js';
import { serveHttp } from './serve.js';
import { ServerClient } from './server-client.js';

const SCOPES = {
  admin: '*',
  'n8n-flows': 'network|protect',
  'camera-viewer': 'protect',
  operator: '*|admin|approve',
};

export async function demo({ port }: PortOptions): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'mcp-unifi-demo-'));
  const clients = Object.entries(SCOPES).map(([client, scope]) => ({
    client,
    scope,
    token: randomBytes(24).toString('hex'),
  }));
  const tokenOf = (name: string): string | undefined =>
    clients.find(({ client }) => client === name)?.token;

  // Nothing comes from the real environment or its .env, which may name a real console.
  const env = {
    MCP_HOST: '127.0.0.1',
    MCP_PORT: port?.toString(),
    MCP_UNIFI_DATA_DIR: dataDir,
    MCP_UNIFI_AUTH_TOKENS: clients
      .map(({ client, token, scope }) => `${client}:${token}:${scope}`)
      .join(','),
    MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward',
    LOG_LEVEL: 'ERROR',
    LOG_FORMAT: 'text',
  };
  const settings = loadSettings(env, { cwd: dataDir });

  await serveHttp(settings, async ({ url }) => {
    await makeFirstCalls((name) => new ServerClient(url, tokenOf(name)));
    printLine('mcp-unifi is serving a simulated UniFi site. No real console is touched.');
    printLine();
    print(
      {
        'MCP endpoint': `${url}/mcp`,
        'Operator page': `${url}/ui`,
        'Audit log': settings.audit.path,
      },
      {},
    );
    printLine();
    print(clients, {});
    printLine();
    printLine("Paste this into your MCP client's configuration:");
    const headers = { Authorization: `Bearer ${tokenOf('admin')}` };
    printJson({ mcpServers: { unifi: { type: 'http', url: `${url}/mcp`, headers } } });
    printLine();
    printLine("Sign in to the page with the operator's token: a port forward waits for approval.");
    printLine('Ctrl-C stops the demo.');
  });
}
