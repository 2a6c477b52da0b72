import { uniq } from 'es-toolkit/array';
import { type Fields, numberOf, textOf } from '../../../../index.js';
import { parseSpan } from '../../addresses/ip.js';
import { isLan } from '../../networks/vlans/networks.js';
import { mergeFindings } from './findings.js';
import type { Finding, Rule } from './rule.js';
import { THRESHOLDS } from './thresholds.js';

/** Each DHCP pool of the gateway: its `size`, and how many of its addresses are `used` now. */
export function poolsOf(networks: readonly Fields[], connected: readonly Fields[]): Fields[] {
  const inUse = uniq(connected.flatMap(({ ip }) => ipv4Number(ip) ?? []));
  return networks
    .filter((network) => isLan(network) && network.dhcpd_enabled && network.enabled !== false)
    .flatMap(({ _id, name, dhcpd_start, dhcpd_stop }) => {
      const [first, last] = [ipv4Number(dhcpd_start), ipv4Number(dhcpd_stop)];
      if (first === undefined || last === undefined || last < first) return [];
      const used = inUse.filter((address) => address >= first && address <= last).length;
      return [{ _id, name, size: last - first + 1, used }];
    });
}

function ipv4Number(address: unknown): number | undefined {
  const span = parseSpan(address);
  return span?.family === 'ipv4' ? Number(span.first) : undefined;
}

export function judgePool(pool: Fields): Finding[] {
  const [used, size] = [numberOf(pool.used) ?? 0, numberOf(pool.size) ?? Infinity];
  if ((100 * used) / size < THRESHOLDS.pool_used_pct) return [];
  return [
    {
      severity: 'warning',
      subject: textOf(pool.name),
      facts: [`${used} of the ${size} DHCP addresses of '${textOf(pool.name)}' are in use`],
      inferred:
        'New clients may get no address. Widen dhcpd_start to dhcpd_stop, or shorten dhcpd_leasetime, with update_vlan.',
      next: [{ tool: 'get_network_details', args: { network_id: pool.name } }],
    },
  ];
}

export const POOL_RULE: Rule = {
  id: 'dhcp.pool_low',
  source: 'pools',
  confidence: 'high',
  limitation: 'Clients that have left may hold further leases.',
  find: (pools) => mergeFindings(pools.flatMap(judgePool)),
};
