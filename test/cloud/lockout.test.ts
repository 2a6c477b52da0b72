import { describe, expect, it } from 'vitest';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { startCloudServer } from '../support/cloud.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const reset = useResetServer(startCloudServer);
async function fresh() {
  const server: any = await reset({ simulator: { secondWan: true } });
  server.clock.advance(120_000);
  return server;
}
const lockoutOf = async (server, tool: string, args: object) =>
  (await server.run(tool, { ...args, dry_run: true })).impact.cuts_off_server;

const block = (source_zone: string, destination_zone: string, more = {}) =>
  [
    'create_firewall_policy',
    { name: 'Stop', action: 'block', source_zone, destination_zone, ...more },
  ] as const;
const route = (destination: string) =>
  ['create_route', { name: 'Away', destination, next_hop: '192.168.1.21' }] as const;
const port = (protocol: string, destination_ports: string) => ({ protocol, destination_ports });

describe('on a gateway that is the console', () => {
  it.for([
    [
      'a block of its way out',
      ...block('Gateway', 'External'),
      /'Stop' would block the console's connection/,
    ],
    [
      'a block of its DNS',
      ...block('Gateway', 'External', port('udp', '53')),
      /'Stop' would block/,
    ],
    ['a block of its clock', ...block('Gateway', 'External', port('udp', '123')), /'Stop' would/],
    ['a block of its STUN', ...block('Gateway', 'External', port('udp', '3478')), /'Stop' would/],
    [
      'a block of the replies',
      ...block('External', 'Gateway', { connection_states: ['ESTABLISHED'] }),
      /'Stop' would block/,
    ],
    [
      "the WAN's DNS servers",
      'set_wan_dns',
      { wan_name: 'WAN', servers: ['9.9.9.9'] },
      /'Internet 1' is the console's way/,
    ],
    ['a route for half the internet', ...route('0.0.0.0/1'), /'Away' may steer/],
    [
      "a name of the cloud's",
      'create_dns_record',
      { key: 'ui.com', value: '192.168.1.9' },
      /finds the cloud/,
    ],
    [
      'source NAT of everything',
      'create_nat_rule',
      { description: 'All', type: 'SNAT', interface: 'Internet 1', ip_address: '203.0.113.9' },
      /leaves by a WAN/,
    ],
  ] as const)('holds %s for a token', async ([, tool, args, reason]) => {
    const server = await fresh();
    const { body } = await server.call(tool, args);
    expect(body).toMatchObject({
      token: expect.any(String),
      impact: { cuts_off_server: expect.stringMatching(reason) },
    });
    expect(writesTo(server)).toEqual([]);
  });

  it.for([
    [
      'a block from the LAN to the console, where this server is not',
      ...block('Internal', 'Gateway', port('tcp', '443')),
    ],
    ["a block of the clients' internet", ...block('Internal', 'External')],
    ["a block of the gateway's mail", ...block('Gateway', 'External', port('tcp', '25'))],
    [
      'the DNS servers of a WAN that stands by',
      'set_wan_dns',
      { wan_name: 'WAN2', servers: ['9.9.9.9'] },
    ],
    [
      'smart queues',
      'set_smart_queues',
      { wan_name: 'WAN', download_kbps: 90_000, upload_kbps: 18_000 },
    ],
    ['a private route', ...route('172.21.0.0/16')],
    ['another name', 'create_dns_record', { key: 'gui.com', value: '192.168.1.9' }],
  ] as const)('sees no lockout in %s', async ([, tool, args]) => {
    expect(await lockoutOf(await fresh(), tool, args)).toBeUndefined();
  });

  it('applies the change once it is confirmed', async () => {
    const server = await fresh();
    await server.run(...block('Gateway', 'External'));
    expect(writesTo(server)).not.toEqual([]);
  });
});

describe('on a console that is a host of the LAN', () => {
  async function withCloudKey(address = '192.168.1.20') {
    const server = await fresh();
    const [system] = (
      await server.app
        .get(ConsoleRegistry)
        .reader('customer-1/default')
        .get('network', '/api/s/default/stat/sysinfo')
    ).data;
    const host = await server.run('list_clients', { search: '192.168.1.20' });
    const body = { meta: { rc: 'ok' }, data: [{ ...system, ip_addrs: [address] }] };
    server.simulator.faults.add({ path: 'stat/sysinfo', status: 200, body });
    server.app.get(ConsoleRegistry).refresh('customer-1/default');
    return { server, mac: (host.result ?? host)[0].mac };
  }

  it.for(['192.168.1.250', '172.18.0.2'])(
    'is not taken for a gateway that runs no Network, though no client has %s',
    async (address) => {
      const { server } = await withCloudKey(address);
      server.simulator.state.network.site.find('device', 'Gateway', 'name').type = 'uxg';
      server.app.get(ConsoleRegistry).refresh('customer-1/default');
      expect(await lockoutOf(server, ...block('Internal', 'External'))).toMatch(/'Stop' would/);
    },
  );

  it("holds what takes that host's internet away, and nothing else", async () => {
    const { server, mac } = await withCloudKey();
    const [tool, args] = block('Internal', 'External');
    expect(await lockoutOf(server, tool, args)).toMatch(
      /'Stop' would block the console's connection/,
    );
    expect(await lockoutOf(server, tool, { ...args, source_network_ids: ['IoT'] })).toBeUndefined();
    server.clock.advance(120_000);
    expect(await lockoutOf(server, 'block_client', { mac })).toBeDefined();
    const dns = (network_id: string) =>
      lockoutOf(server, 'update_vlan', {
        network_id,
        updates: { dhcpd_dns_enabled: true, dhcpd_dns_1: '192.168.1.9' },
      });
    expect(await dns('Default')).toMatch(/'Default' tells the console its DNS servers/);
    expect(await dns('IoT')).toBeUndefined();
    server.clock.advance(120_000);
    const steer = {
      description: 'Away',
      network_id: 'Internet 2',
      source_network_ids: ['Default'],
    };
    expect(await lockoutOf(server, 'create_traffic_route', steer)).toMatch(/may steer/);
  });
});
