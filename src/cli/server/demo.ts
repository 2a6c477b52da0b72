import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Fields } from '../../common/json.js';
import { loadSettings } from '../../config/load-settings.js';
import { ServerClient } from '../client/server-client.js';
import type { PortOptions } from '../options.js';
import { print, printJson, printLine } from '../print.js';
import { serveHttp } from './serve.js';

const SCOPES = {
  admin: '*',
  'n8n-flows': 'network|protect',
  'camera-viewer': 'protect',
  operator: '*|admin|approve',
  // Nobody approves their own request, so the operator's changes need a second person.
  reviewer: '*|approve',
};

/** Reads, changes to undo, a change held for approval and a refusal. */
const FIRST_CALLS: readonly (readonly [client: string, tool: string, args?: Fields])[] = [
  ['n8n-flows', 'get_site_health'],
  ['n8n-flows', 'list_devices'],
  ['camera-viewer', 'list_cameras'],
  ['camera-viewer', 'list_wlans'],
  ['admin', 'create_vlan', { name: 'Workshop', vlan_id: 77, subnet: '10.0.77.0/24' }],
  ['n8n-flows', 'update_wlan', { wlan_id: 'Harbour Guest', updates: { hide_ssid: true } }],
  [
    'n8n-flows',
    'create_port_forward',
    { name: 'Game server', fwd: '10.0.77.10', fwd_port: '25565', dst_port: '25565', proto: 'tcp' },
  ],
];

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
    const endpoint = `${url}/mcp?listing=core`;
    printLine('mcp-unifi is serving a simulated UniFi site. No real console is touched.');
    printLine();
    print(
      {
        'MCP endpoint': endpoint,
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
    printJson({ mcpServers: { unifi: { type: 'http', url: endpoint, headers } } });
    printLine();
    printLine("Sign in to the page with the operator's token: a port forward waits for approval.");
    printLine("What the operator asks for, the reviewer's token can approve.");
    printLine('Ctrl-C stops the demo.');
  });
}

/** Gives the operator page something to show at first look. */
async function makeFirstCalls(clientOf: (name: string) => ServerClient): Promise<void> {
  for (const [client, tool, args = {}] of FIRST_CALLS) {
    await clientOf(client).post(`/tools/${tool}`, args);
  }
}
