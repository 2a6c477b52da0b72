import { describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';
import { postMcp, rpc } from './clients.js';

describe('what a model is told on a console with several sites', () => {
  const server = useServer({
    env: { UNIFI_SITE: '*', MCP_UNIFI_TOOL_LISTING: 'core' },
    simulator: { sites: ['north'] },
    tokens: { tenant: 'network@default/north' },
  });
  const send = (method: string, params = {}, as = 'admin') =>
    postMcp(server, rpc(method, params), { as });
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  };
  const schemaOf = ({ body }, tool: string) =>
    body.result.tools.find(({ name }) => name === tool).inputSchema;

  it('is that a write names a controller and a list takes all', async () => {
    const { instructions } = (await send('initialize', hello)).body.result;
    expect(instructions).toMatch(/default\/north.*"\*".*a write must name one/);
    const listing = await send('tools/list');
    expect(schemaOf(listing, 'rotate_wifi_password').required).toEqual(['controller']);
    expect(schemaOf(listing, 'list_clients').properties.controller.description).toContain('*');
    expect(Buffer.byteLength(listing.text)).toBeLessThanOrEqual(28_000);
  });

  it('is nothing of that, to a caller with one site', async () => {
    const { instructions } = (await send('initialize', hello, 'tenant')).body.result;
    expect(instructions).not.toContain('controller');
    const listing = await send('tools/list', {}, 'tenant');
    expect(schemaOf(listing, 'rotate_wifi_password').required).toBeUndefined();
  });

  it.each([
    ['add a DNS record', 'create_dns_record', /^key.*; value/],
    [
      'create a Wi-Fi network',
      'create_wlan',
      /passphrase\? \(8-63.*wpapsk\|wpaeap\|open = "wpapsk"/,
    ],
    ['create a firewall policy', 'create_firewall_policy', /source_network_ids\?: \[string\]/],
  ])('includes the arguments of the best hits for: %s', async (query, tool, expected) => {
    const { body } = await send('tools/call', { name: 'search_tools', arguments: { query } });
    const { text } = body.result.content[0];
    const hit = JSON.parse(text).find(({ name }) => name === tool);
    expect(hit.arguments).toMatch(expected);
    expect(hit.arguments).toMatch(/controller$/);
    expect(text.length).toBeLessThan(3_200);
  });
});
