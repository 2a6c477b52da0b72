import { groupBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { markImmutable } from '../../../common/immutable.js';
import { type Fields, fieldsIn, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { addresses, builtInPolicies, defaultPolicy, ports, REPLIES } from './built-in-policies.js';
import { isLan } from '../networks.js';
import { ANY_SIDE, POLICY_DEFAULTS, zonePair } from './policies.js';
import type { Site } from '../site.js';

const FIRST_INDEX = 30_000;
const LAST_INDEX = 2_147_483_647;

const SOURCES = ['firewall/zone', 'networkconf', 'firewall-policies', 'portforward'] as const;
type Tables = Record<(typeof SOURCES)[number], readonly Row[]>;

/** By the JSON of the tables that they follow from, since tests edit those in place. */
const generatedFrom = new LRUCache<string, readonly Row[]>({
  max: 32,
  maxSize: 2 ** 20,
  sizeCalculation: (_, tables) => tables.length,
  memoMethod: (tables) => generate(JSON.parse(tables) as Tables).map(markImmutable),
});

/** Every policy that the console makes itself. Its id holds its index, and so shifts with it. */
export function predefinedPolicies(site: Site): readonly Row[] {
  const tables = Object.fromEntries(SOURCES.map((table) => [table, site.rows(table)]));
  return generatedFrom.memo(JSON.stringify(tables));
}

function generate(tables: Tables): Row[] {
  const zones = tables['firewall/zone'];
  const lans = tables['networkconf'].filter((row) => isLan(row) && row.ip_subnet);
  const generated = groupBy(
    [
      ...returnPolicies(tables),
      ...isolationPolicies(zones, lans),
      ...internetBlocks(tables, lans),
      ...forwardPolicies(tables, lans),
    ],
    zonePair,
  );
  const features = {
    wireGuardPorts: tables['networkconf']
      .filter((row) => row.vpn_type === 'wireguard-server' && row.enabled !== false)
      .map((server) => textOf(server.local_port)),
    hasDmzNetworks: lans.some((lan) => lan.firewall_zone_id === zoneId(tables, 'dmz')),
  };
  return zones.flatMap((from) =>
    zones.flatMap((to) => {
      if (from === to && from.zone_key === 'gateway') return [];
      const pair = [from._id, to._id].map(textOf);
      const predefined = (policy: Fields, index: number): Row => ({
        _id: pair.join('') + index,
        ...POLICY_DEFAULTS,
        create_allow_respond: true,
        ...policy,
        predefined: true,
        index,
        source: { ...ANY_SIDE, ...fieldsIn(policy.source), zone_id: from._id },
        destination: { ...ANY_SIDE, ...fieldsIn(policy.destination), zone_id: to._id },
      });
      const policies = [
        ...(generated[pair.join()] ?? []),
        ...builtInPolicies(from.zone_key, to.zone_key, features),
      ];
      return [
        ...policies.map((policy, place) => predefined(policy, FIRST_INDEX + place)),
        predefined(defaultPolicy(from.zone_key, to.zone_key), LAST_INDEX),
      ];
    }),
  );
}

/** The sides swap, the protocol stays and the ports go. */
function returnPolicies(tables: Tables): Fields[] {
  const withoutPorts = (side: unknown): Fields =>
    omit(fieldsIn(side), ['port_matching_type', 'port', 'port_group_id', 'match_opposite_ports']);
  return tables['firewall-policies']
    .filter((policy) => policy.create_allow_respond)
    .map(({ _id, name, enabled, protocol, ip_version, source, destination }) => ({
      name: `${textOf(name)} (Return)`,
      action: 'ALLOW',
      enabled,
      protocol,
      ip_version,
      ...REPLIES,
      origin_type: 'custom_firewall_rule',
      origin_id: _id,
      source: withoutPorts(destination),
      destination: withoutPorts(source),
    }));
}

function isolationPolicies(zones: readonly Row[], lans: readonly Row[]): Fields[] {
  const isolated = lans.filter((lan) => lan.network_isolation_enabled);
  const local = zones.filter(({ zone_key }) => zone_key !== 'external' && zone_key !== 'gateway');
  return Object.entries(groupBy(isolated, (lan) => textOf(lan.firewall_zone_id))).flatMap(
    ([zone_id, members]) =>
      local.map((zone) => ({
        name: 'Isolated Networks',
        action: 'BLOCK',
        origin_type: 'network_config',
        source: { zone_id, ...addresses(...members.map(subnetOf)) },
        destination: { zone_id: zone._id },
      })),
  );
}

function internetBlocks(tables: Tables, lans: readonly Row[]): Fields[] {
  return lans
    .filter((lan) => lan.internet_access_enabled === false)
    .map((lan) => ({
      name: `Block ${subnetOf(lan)} Internet Access`,
      action: 'BLOCK',
      ip_version: 'IPV4',
      origin_type: 'network_config',
      origin_id: lan._id,
      source: { zone_id: lan.firewall_zone_id, ...addresses(subnetOf(lan)) },
      destination: { zone_id: zoneId(tables, 'external') },
    }));
}

/** Policies see the translated address and port, so the allow is in the zone of the target. */
function forwardPolicies(tables: Tables, lans: readonly Row[]): Fields[] {
  return tables['portforward'].map(({ _id, name, enabled, proto, fwd, fwd_port }) => ({
    name: `Allow Port Forward ${textOf(name)}`,
    action: 'ALLOW',
    enabled: enabled !== false,
    protocol: proto ?? 'tcp_udp',
    ip_version: 'IPV4',
    origin_type: 'port_forward',
    origin_id: _id,
    source: { zone_id: zoneId(tables, 'external') },
    destination: {
      zone_id:
        lans.find((lan) => holds(lan, textOf(fwd)))?.firewall_zone_id ?? zoneId(tables, 'internal'),
      ...(fwd !== undefined && addresses(fwd)),
      ...(fwd_port !== undefined && ports(fwd_port)),
    },
  }));
}

function zoneId(tables: Tables, key: string): unknown {
  return tables['firewall/zone'].find(({ zone_key }) => zone_key === key)?._id;
}

/** `192.168.1.1/24` as `192.168.1.0/24`. */
function subnetOf({ ip_subnet }: Fields): string {
  const cidr = textOf(ip_subnet);
  if (!ipaddr.IPv4.isValidCIDR(cidr)) return cidr;
  return `${ipaddr.IPv4.networkAddressFromCIDR(cidr).toString()}/${cidr.split('/')[1]}`;
}

function holds({ ip_subnet }: Fields, address: string): boolean {
  const cidr = textOf(ip_subnet);
  return (
    ipaddr.IPv4.isValid(address) &&
    ipaddr.IPv4.isValidCIDR(cidr) &&
    ipaddr.IPv4.parse(address).match(ipaddr.IPv4.parseCIDR(cidr))
  );
}
