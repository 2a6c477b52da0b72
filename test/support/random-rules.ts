import type { Site } from '../../src/simulator/network/site.js';
import type { Dice } from './dice.js';

type Row = Record<string, unknown>;
type Family = 'ipv4' | 'ipv6';

/** The internet or a network. A prefix and a number of `HOSTS` make an address; 1 is the gateway. */
export interface Place {
  readonly name: string;
  readonly network?: Row;
  readonly ipv4: string;
  readonly ipv6?: string;
}

// Rules draw on few hosts and ports, so that they overlap and hide each other.
export const HOSTS = [10, 11, 12, 200];
export const PORTS = [22, 53, 80, 443, 7999, 8000, 8005, 8010, 8011];
const PORT_ENTRIES = ['22', '53', '80', '443', '8005', '8000-8010', '1-1023', '32768-65535'];
/** Each holds all of the ephemeral ports or none, so that one probe stands for them all. */
const SOURCE_PORTS = ['53', '443', '8000-8010', '1024-65535'];
const STATES = [
  ['NEW'],
  ['NEW', 'INVALID'],
  ['ESTABLISHED', 'RELATED'],
  ['NEW', 'ESTABLISHED'],
  ['INVALID'],
];

/** Makes the bodies of groups, forwards and rules for a site's places. */
export class RandomRules {
  private readonly internet: Place;
  private readonly networks: readonly Place[];
  private readonly lans: readonly Place[];
  private recent: readonly (readonly [Place, Place])[] = [];

  constructor(
    private readonly site: Site,
    private readonly dice: Dice,
    places: readonly Place[],
  ) {
    this.internet = places.find(({ network }) => !network)!;
    this.networks = places.filter(({ network }) => network);
    this.lans = this.networks.filter(({ network }) => !network!.vpn_type);
  }

  group(n: number): Row {
    const type = ['port-group', 'address-group', 'ipv6-address-group'][n % 3];
    const family = type === 'address-group' ? 'ipv4' : 'ipv6';
    const member = () =>
      type === 'port-group' ? this.dice.pick(PORT_ENTRIES) : this.address(this.place(), family);
    return { name: `Group ${n}`, group_type: type, group_members: this.dice.some(6, member) };
  }

  forward(n: number): Row {
    const { dice } = this;
    // No two forwards share an outside port.
    const outside = ['8000-8010', '443'][n - 1] ?? String(9000 + n);
    return {
      name: `Forward ${n}`,
      enabled: dice.chance(90),
      proto: dice.pick(['tcp', 'udp', 'tcp_udp', 'tcp_udp']),
      src: dice.chance(25) ? `${this.internet.ipv4}0/25` : 'any',
      pfwd_interface: 'wan',
      dst_port: outside,
      fwd: dice.pick(this.lans).ipv4 + dice.pick(HOSTS),
      fwd_port: outside.includes('-') ? outside : String(dice.pick(PORTS)),
    };
  }

  /** Sends one port of a network to a host elsewhere, or to the gateway. No forward has that port. */
  dnatRule(n: number): Row {
    const { dice } = this;
    const from = dice.pick(this.lans);
    const to = dice.pick(this.lans.filter((lan) => lan !== from));
    const filter = { firewall_group_ids: [], invert_address: false, invert_port: false };
    return {
      description: `Redirect ${n}`,
      enabled: dice.chance(90),
      type: 'DNAT',
      rule_index: n,
      protocol: dice.pick(['tcp', 'udp', 'tcp_udp']),
      ip_version: 'IPV4',
      in_interface: from.network!._id,
      ip_address: dice.chance(25) ? `${from.ipv4}1` : to.ipv4 + dice.pick(HOSTS),
      port: String(dice.pick(PORTS)),
      source_filter: { ...filter, filter_type: 'NONE' },
      destination_filter: {
        ...filter,
        filter_type: 'ADDRESS_AND_PORT',
        port: dice.pick(['22', '53', '80']),
        ...(dice.chance(40) && { address: `${to.ipv4}0/24`, invert_address: dice.chance(70) }),
      },
    };
  }

  policy(n: number): Row {
    const { dice } = this;
    const [from, to] = this.pair();
    const version = dice.pick(['BOTH', 'BOTH', 'BOTH', 'IPV4', 'IPV4', 'IPV6']);
    const protocol = dice.pick(['all', 'all', 'all', 'tcp', 'udp', 'tcp_udp']);
    const negated = (protocol === 'tcp' || protocol === 'udp') && dice.chance(15);
    const hasPorts = protocol !== 'all' && !negated;
    const action = dice.pick(['ALLOW', 'ALLOW', 'ALLOW', 'BLOCK', 'BLOCK', 'REJECT']);
    const type = dice.pick(['ALL', 'ALL', 'ALL', 'ALL', 'CUSTOM', 'CUSTOM', 'RESPOND_ONLY']);
    const states = { ALL: [], RESPOND_ONLY: ['RELATED', 'ESTABLISHED'] }[type as string];
    const gateway = dice.below(20);
    const side = (place: Place, isGateway: boolean): Row => ({
      zone_id: this.zoneOf(place, isGateway),
      ...(!isGateway && this.policyHosts(place, version)),
    });
    const mayRespond = action === 'ALLOW' && type === 'ALL' && from.network && to.network;
    return {
      name: `Policy ${n}`,
      enabled: dice.chance(92),
      action,
      ip_version: version,
      protocol,
      match_opposite_protocol: negated,
      connection_state_type: type,
      connection_states: states ?? dice.pick(STATES),
      create_allow_respond: Boolean(mayRespond) && gateway > 2 && dice.chance(60),
      schedule: { mode: 'ALWAYS' },
      source: {
        ...side(from, gateway === 0),
        ...(hasPorts && dice.chance(20) && this.policyPorts(SOURCE_PORTS)),
      },
      destination: {
        ...side(to, gateway === 1 || gateway === 2),
        ...(hasPorts && dice.chance(70) && this.policyPorts(PORT_ENTRIES)),
      },
    };
  }

  legacyRule(n: number): Row {
    const { dice } = this;
    const [from, to] = this.pair();
    const family = dice.chance(25) ? 'ipv6' : 'ipv4';
    const direction = dice.pick(['IN', 'IN', 'IN', 'IN', 'OUT', 'LOCAL']);
    const { network } = direction === 'OUT' ? to : from;
    const kind = network ? (network.purpose === 'guest' ? 'GUEST' : 'LAN') : 'WAN';
    const protocol = dice.pick(['all', 'all', 'tcp', 'udp', 'tcp_udp']);
    const negated = (protocol === 'tcp' || protocol === 'udp') && dice.chance(15);
    const hasPorts = protocol !== 'all' && !negated;
    const states: readonly string[] = dice.chance(35) ? dice.pick(STATES) : [];
    const side = (end: 'src' | 'dst', place: Place, portChance: number): Row => {
      const groups: unknown[] = [];
      const fields: Row = { [`${end}_networkconf_type`]: 'NETv4' };
      const target = dice.pick(['any', 'any', 'network', 'network', 'address', 'group']);
      if (target === 'group') groups.push(this.groupId(family));
      if (target === 'address' && family === 'ipv4') {
        fields[`${end}_address`] = place.ipv4 + dice.pick([...HOSTS, '0/25']);
      }
      if (target === 'network' && family === 'ipv4' && place.network) {
        fields[`${end}_networkconf_id`] = place.network._id;
        const isGateway = end === 'dst' && direction === 'LOCAL' && dice.chance(60);
        if (isGateway) fields.dst_networkconf_type = 'ADDRv4';
      }
      if (hasPorts && dice.chance(portChance)) {
        // The console takes plain ports only beside `protocol`, which is for IPv4.
        if (family === 'ipv6' || dice.chance(30)) groups.push(this.groupId('ports'));
        else fields[`${end}_port`] = this.ports(end === 'src' ? SOURCE_PORTS : PORT_ENTRIES);
      }
      return { ...fields, [`${end}_firewallgroup_ids`]: groups };
    };
    return {
      name: `Rule ${n}`,
      enabled: dice.chance(92),
      ruleset: `${kind}${family === 'ipv6' ? 'v6' : ''}_${direction}`,
      rule_index: (dice.chance(15) ? 40_000 : 20_000) + (family === 'ipv6' ? 5000 : 0) + n,
      action: dice.pick(['accept', 'accept', 'accept', 'drop', 'drop', 'reject']),
      [family === 'ipv6' ? 'protocol_v6' : 'protocol']: protocol,
      protocol_match_excepted: negated,
      setting_preference: 'manual',
      ...Object.fromEntries(states.map((state) => [`state_${state.toLowerCase()}`, true])),
      ...side('src', from, 20),
      ...side('dst', to, 70),
    };
  }

  private place(): Place {
    return this.dice.chance(18) ? this.internet : this.dice.pick(this.networks);
  }

  /** Often the ends of a recent rule, either way round. */
  private pair(): readonly [Place, Place] {
    const [from, to] =
      this.recent.length > 0 && this.dice.chance(40)
        ? this.dice.pick(this.recent)
        : [this.place(), this.place()];
    if (from === to) return this.pair();
    this.recent = [[from, to], [to, from], ...this.recent.slice(0, 6)];
    return [from, to];
  }

  private zoneOf({ network }: Place, isGateway: boolean): unknown {
    if (network && !isGateway) return network.firewall_zone_id;
    return this.site.idOf('firewall/zone', isGateway ? 'Gateway' : 'External');
  }

  private policyHosts(place: Place, version: string): Row {
    const { dice } = this;
    const target = dice.pick(['any', 'any', 'network', 'network', 'addresses', 'group']);
    if (target === 'any' || (target === 'network' && !place.network)) return {};
    if (target === 'network') {
      const zone = this.zoneOf(place, false);
      const others = this.networks.filter((each) => this.zoneOf(each, false) === zone);
      const chosen = new Set([place, dice.chance(25) ? dice.pick(others) : place]);
      return {
        matching_target: 'NETWORK',
        network_ids: [...chosen].map(({ network }) => network!._id),
        match_opposite_networks: dice.chance(15),
      };
    }
    const family = version === 'IPV6' ? 'ipv6' : 'ipv4';
    return {
      matching_target: 'IP',
      // Nobody has measured whether "not these IPv4 addresses" matches IPv6.
      match_opposite_ips: version !== 'BOTH' && dice.chance(30),
      ...(target === 'group'
        ? { matching_target_type: 'OBJECT', ip_group_id: this.groupId(family) }
        : {
            matching_target_type: 'SPECIFIC',
            ips: dice.some(2, () => this.address(place, family)),
          }),
    };
  }

  private policyPorts(entries: readonly string[]): Row {
    return {
      match_opposite_ports: this.dice.chance(20),
      ...(this.dice.chance(25)
        ? { port_matching_type: 'OBJECT', port_group_id: this.groupId('ports') }
        : { port_matching_type: 'SPECIFIC', port: this.ports(entries) }),
    };
  }

  private ports(entries: readonly string[]): string {
    return this.dice.some(3, () => this.dice.pick(entries)).join();
  }

  private address(place: Place, family: Family): string {
    if (family === 'ipv4') {
      const range = `11-${place.ipv4}200`;
      return place.ipv4 + this.dice.pick([...HOSTS, '0/24', '0/25', '10/31', range]);
    }
    return (place.ipv6 ?? this.internet.ipv6!) + this.dice.pick([...HOSTS, '/64', '10/127']);
  }

  private groupId(kind: Family | 'ports'): unknown {
    const type = { ipv4: 'address-group', ipv6: 'ipv6-address-group', ports: 'port-group' }[kind];
    const groups = this.site.rows('firewallgroup').filter(({ group_type }) => group_type === type);
    return this.dice.pick(groups)._id;
  }
}
