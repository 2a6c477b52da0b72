import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { useResetServer } from '../support/reset-server.js';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { SHUT_PORT } from './shut-port.js';

const CONSOLES = [
  { profile: 9 },
  { profile: '10.0' },
  { profile: '10.1' },
  { profile: '10.3' },
  { profile: 10 },
  { profile: 10, migrated: true },
  { profile: 11 },
] as const;

const resetServer = useResetServer(startTestServer);

async function connect(simulator, env) {
  const tokens = { installer: 'network|!network/restart_*' };
  const server = await resetServer({ simulator, env, tokens });
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const requestInit = { headers: { authorization: `Bearer ${server.tokens.installer}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }),
  );

  const called: string[] = [];
  async function call(name: string, args: object): Promise<any> {
    called.push(name);
    const reply: any = await client.callTool({ name, arguments: { ...args } });
    const body = JSON.parse(reply.content[0].text);
    expect(reply.isError, JSON.stringify(body)).toBeFalsy();
    return body.preview ? call('confirm_destructive_action', { token: body.token }) : body;
  }
  return { server, call, called };
}

describe.each([
  ['an API key', KEY_ONLY],
  ['a login', LOGIN_ONLY],
])('an MCP client with a scoped token, on a console reached with %s', (_, env) => {
  it.each(CONSOLES)('sets up an IoT network and undoes it on %j', async (simulator) => {
    const { server, call, called } = await connect(simulator, env);
    const site = () => server.simulator.state.network.site;
    const row = (table: string, name: string): any => site().find(table, name, 'name');
    const hasZones = simulator.profile !== 9;
    const before = server.simulator.snapshot();

    const made = await call('create_iot_network', {
      name: 'Sensors',
      vlan_id: 60,
      passphrase: 'correct horse',
    });
    const network = row('networkconf', 'Sensors');
    expect(network).toMatchObject({ vlan: 60, dhcpd_enabled: true });
    expect(row('wlanconf', 'Sensors')).toMatchObject({ networkconf_id: network._id });
    const rules = site().rows(hasZones ? 'firewall-policies' : 'firewallrule');
    expect(rules.filter(({ name }) => String(name).includes('Sensors'))).toContainEqual(
      expect.objectContaining({ action: hasZones ? 'BLOCK' : 'drop', enabled: true }),
    );

    const name = 'Sensors to the internet';
    const allowed = hasZones
      ? await call('create_firewall_policy', {
          name,
          action: 'allow',
          source_zone: 'Internal',
          source_network_ids: ['Sensors'],
          destination_zone: 'External',
        })
      : await call('create_firewall_rule', {
          name,
          action: 'accept',
          ruleset: 'WAN_OUT',
          src_networkconf_id: 'Sensors',
        });
    expect(row(hasZones ? 'firewall-policies' : 'firewallrule', name)).toMatchObject(
      hasZones
        ? { action: 'ALLOW', create_allow_respond: false, source: { network_ids: [network._id] } }
        : { action: 'accept', src_networkconf_id: network._id },
    );

    const shut = await call('set_port_state', {
      device_mac: 'Core Switch',
      port_idx: 3,
      enable: false,
    });
    expect(row('device', 'Core Switch').port_overrides).toContainEqual(
      expect.objectContaining({ port_idx: 3, ...SHUT_PORT }),
    );

    for (const { change_id } of [shut, allowed, made]) await call('undo_change', { change_id });
    expect(server.simulator.snapshot()).toEqual(before);
    expect(await server.auditEntries()).toMatchObject(
      called.map((tool) => ({ tool, client_id: 'installer', success: true })),
    );
  });
});
