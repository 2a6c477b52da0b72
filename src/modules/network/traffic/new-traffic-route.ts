import { partition } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../index.js';
import * as ip from '../addresses/ip.js';
import { formats, refuse, type Site } from '../core/index.js';
import { isLan, networks } from '../networks/vlans/networks.js';

type List = readonly string[] | null;

interface NewRoute {
  readonly description: string;
  readonly network_id: string;
  readonly clients: List;
  readonly source_network_ids: List;
  readonly all_clients: boolean;
  readonly domains: List;
  readonly ip_addresses: List;
  readonly kill_switch_enabled: boolean;
  readonly enabled: boolean;
}

/** The fields of a new route. Without domains or addresses it takes all internet traffic. */
export async function newTrafficRoute(site: Site, asked: NewRoute): Promise<Fields> {
  const way = await site.get(networks, asked.network_id);
  if (isLan(way)) refuse(`network_id must be a WAN or a VPN, and '${textOf(way.name)}' is a LAN.`);
  const domains = formats.filterOf(formats.domainName)(asked.domains, 'domains');
  const addresses = formats.filterOf(formats.addresses)(asked.ip_addresses, 'ip_addresses');
  if (domains.length > 0 && addresses.length > 0) {
    refuse('Give domains or ip_addresses, not both. A route reads only one of them.');
  }
  const [ranges, ip_addresses] = partition(
    addresses,
    (each) => ip.parseSpan(each)?.form === 'range',
  );
  return {
    description: asked.description.trim() || refuse('description cannot be empty.'),
    enabled: asked.enabled,
    network_id: way._id,
    kill_switch_enabled: asked.kill_switch_enabled,
    target_devices: targetsOf(asked),
    matching_target: domains.length > 0 ? 'DOMAIN' : addresses.length > 0 ? 'IP' : 'INTERNET',
    domains,
    ip_addresses,
    ip_ranges: ranges
      .map((range) => range.split('-'))
      .map(([ip_start, ip_stop]) => ({ ip_start, ip_stop })),
    regions: [],
  };
}

function targetsOf(asked: NewRoute): Fields[] {
  const named = (field: 'clients' | 'source_network_ids'): string[] =>
    formats.filterOf(formats.trimmed)(asked[field], field);
  const targets = [
    ...named('clients').map((client_mac) => ({ type: 'CLIENT', client_mac })),
    ...named('source_network_ids').map((network_id) => ({ type: 'NETWORK', network_id })),
  ];
  if (asked.all_clients === targets.length > 0) {
    refuse('Say whose traffic it routes: clients or source_network_ids, or else all_clients.');
  }
  return asked.all_clients ? [{ type: 'ALL_CLIENTS' }] : targets;
}
