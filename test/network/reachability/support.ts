import { afterAll, expect } from 'vitest';
import { createRecord } from '../../../src/simulator/network/records.js';
import { bearer, connect } from '../../auth/requests.js';
import { useResetServer } from '../../support/reset-server.js';

const DENIALS = {
  'no-rules': 'network|!network/list_firewall_policies|!network/list_firewall_rules',
  'no-hosts': 'network|!network/list_clients|!network/list_known_clients',
  'no-forwards':
    'network|!network/list_port_forwards|!network/list_wlans|!network/list_vpn_servers',
};

export const FIREWALLS = [
  ['zones', 10],
  ['legacy rules', 9],
] as const;

/** Gives a function that opens the seeded site, to be called through the official MCP client. */
export function useSite() {
  const clients = new Map<string, Awaited<ReturnType<typeof connect>>>();
  const start = useResetServer();
  afterAll(() => Promise.all([...clients.values()].map((client) => client.close())));

  return async (profile: 9 | 10 = 10) => {
    const env = { MCP_UNIFI_CACHE_TTL_MS: '0' };
    const server = await start({ simulator: { profile }, tokens: DENIALS, env });
    async function attempt(name: string, args: object = {}, as = 'admin'): Promise<any> {
      const key = `${profile} ${as}`;
      if (!clients.has(key)) clients.set(key, await connect(server, bearer(server.tokens[as])));
      const reply: any = await clients.get(key)!.callTool({ name, arguments: { ...args } });
      return JSON.parse(reply.content[0].text);
    }
    async function call(name: string, args: object = {}, as = 'admin'): Promise<any> {
      const body = await attempt(name, args, as);
      expect(body.error, `${name} ${JSON.stringify(args)}`).toBeUndefined();
      return body.preview ? call('confirm_destructive_action', { token: body.token }) : body;
    }
    const { site } = server.simulator.state.network;
    const network = (name: string): any => site.find('networkconf', name, 'name');
    return {
      server,
      site,
      call,
      attempt,
      network,
      setting: (key: string): any => site.find('setting', key, 'key'),
      add: (table: any, fields: any): any => createRecord(site, table, fields),
      /** Blocks all of one network's packets to another, as the UniFi app would. */
      block: (name: string, from: string, to: string, fields: object = {}) => {
        const [source, destination] = [from, to].map((each) => ({
          zone_id: site.idOf('firewall/zone', 'Internal'),
          matching_target: 'NETWORK',
          network_ids: [network(each)._id],
        }));
        if (profile === 10) {
          const policy = {
            name,
            action: 'BLOCK',
            source,
            destination,
            schedule: { mode: 'ALWAYS' },
          };
          return createRecord(site, 'firewall-policies', { ...policy, ...fields });
        }
        return createRecord(site, 'firewallrule', {
          name,
          enabled: true,
          ruleset: 'LAN_IN',
          action: 'drop',
          rule_index: 20_010 + site.rows('firewallrule').length,
          protocol: 'all',
          src_networkconf_id: network(from)._id,
          src_networkconf_type: 'NETv4',
          dst_networkconf_id: network(to)._id,
          dst_networkconf_type: 'NETv4',
          ...fields,
        });
      },
      giveIpv6: (...names: string[]) => {
        for (const name of names) {
          const ipv6_subnet = `2001:db8:${network(name).vlan}::1/64`;
          Object.assign(network(name), { ipv6_interface_type: 'static', ipv6_subnet });
        }
      },
    };
  };
}
