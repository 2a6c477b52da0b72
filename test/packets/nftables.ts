// Turns a site's console records into an nftables ruleset for its gateway, one line for each
// combination of a rule's values. It imports nothing from the site model, so that the two cannot
// share a mistake, and it knows only the fields that random sites use.

type Row = Record<string, any>;
type Family = 'ip' | 'ip6';
/** Alternatives: a packet must match one of them. With none, it cannot match. */
type Match = string[];

interface Records {
  readonly networks: Row[];
  readonly zones: Row[];
  readonly groups: Row[];
  readonly policies: Row[];
  readonly legacyRules: Row[];
  readonly natRules: Row[];
  readonly forwards: Row[];
}

interface Wiring {
  readonly wanAddress: string;
  /** The gateway's interface for each network, by the network's name. The other one is `wan`. */
  readonly interfaces: ReadonlyMap<string, string>;
}

const ANY: Match = [''];
const FAMILIES: Family[] = ['ip', 'ip6'];
const PRIVATE = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];
/** These match only guests who have not passed the portal. The probes' guests have. */
const FOR_UNAUTHORISED = /^(Block Unauthorized Traffic|Allow Hotspot Portal)/;

/** `deciders[mark]` is the rule that gave a dropped packet its mark. Mark 0 is a built-in one. */
export function translate(records: Records, wiring: Wiring) {
  const gateway = new Gateway(records, wiring);
  return { ruleset: gateway.ruleset(), deciders: gateway.deciders };
}

function all(...matches: Match[]): Match {
  return matches.reduce((left, right) => left.flatMap((a) => right.map((b) => `${a} ${b}`)), ANY);
}

function oneOf(field: string, values: string[], negated = false): Match {
  if (negated) return [values.map((value) => `${field} != ${value}`).join(' ')];
  return values.map((value) => `${field} ${value}`);
}

function addresses(family: Family, field: string, values: string[], negated = false): Match {
  const own = values.filter((value) => value.includes(':') === (family === 'ip6'));
  return oneOf(`${family} ${field}`, own, negated);
}

function protocols(name = 'all', negated = false): Match {
  return name === 'all' ? ANY : oneOf('meta l4proto', name.split('_'), negated);
}

const states = (names: string[]): Match =>
  names.length > 0 ? [`ct state ${names.join().toLowerCase()}`] : ANY;
const version = (family: Family): Match => [`meta nfproto ${family === 'ip' ? 'ipv4' : 'ipv6'}`];
const then = (match: Match, verdict: string) => match.map((each) => `${each} ${verdict}`);
const chain = (name: string, lines: string[], hook = '') => ({ name, lines, hook });
const enabled = (rows: Row[]) => rows.filter((row) => row.enabled !== false);
const byId = (rows: Row[], id: string) => rows.find((row) => row._id === id)!;
const subnetsOf = (network: Row): string[] =>
  [network.ip_subnet, network.ipv6_subnet].filter(Boolean);

class Gateway {
  readonly deciders: (Row | undefined)[] = [undefined];
  private readonly lans: Row[];

  constructor(
    private readonly site: Records,
    private readonly wiring: Wiring,
  ) {
    this.lans = site.networks.filter(({ name }) => wiring.interfaces.has(name));
  }

  /** One command for each line. */
  ruleset(): string[] {
    const { chains, ...hooks } = this.site.zones.length > 0 ? this.zoneBased() : this.legacy();
    const filters = Object.entries(hooks).map(([hook, lines]) =>
      chain(
        `on_${hook}`,
        ['meta l4proto != tcp meta l4proto != udp accept', ...lines],
        `{ type filter hook ${hook} priority 0; }`,
      ),
    );
    // Each probe has a source port of its own, under which its drop is noted.
    const block = chain('block', [
      'ct direction original add @requests { th sport . meta mark }',
      'ct direction reply add @replies { th dport . meta mark }',
      'drop',
    ]);
    const sets = ['requests', 'replies'].map(
      (name) =>
        `add set inet site ${name} { type inet_service . mark; flags dynamic; size 65535; }`,
    );
    const every = [block, ...chains, ...filters, ...this.nat()];
    return [
      'flush ruleset',
      'add table inet site',
      ...sets,
      ...every.map(({ name, hook }) => `add chain inet site ${name} ${hook}`),
      ...every.flatMap(({ name, lines }) =>
        lines.map((line) => `add rule inet site ${name} ${line}`),
      ),
    ];
  }

  private nat() {
    const forwards = enabled(this.site.forwards).flatMap((forward) => {
      const outside = [`ip daddr ${this.wiring.wanAddress} th dport ${forward.dst_port}`];
      const port = forward.fwd_port === forward.dst_port ? '' : `:${forward.fwd_port}`;
      return then(all(this.admitted(forward), outside), `dnat ip to ${forward.fwd}${port}`);
    });
    const redirects = enabled(this.site.natRules).flatMap((rule) => {
      const { address, invert_address, port } = rule.destination_filter;
      const device = this.interfaceOf(byId(this.site.networks, rule.in_interface));
      const match = all(
        [`iifname ${device} meta nfproto ipv4`],
        protocols(rule.protocol),
        address ? oneOf('ip daddr', [address], invert_address) : ANY,
      );
      return then(match, `th dport ${port} dnat ip to ${rule.ip_address}:${rule.port}`);
    });
    const hairpins = this.lans.map(
      ({ ip_subnet }) => `ct status dnat ip saddr ${ip_subnet} ip daddr ${ip_subnet} masquerade`,
    );
    return [
      chain(
        'before_routing',
        [...redirects, ...forwards],
        '{ type nat hook prerouting priority -100; }',
      ),
      chain(
        'after_routing',
        ['oifname wan meta nfproto ipv4 masquerade', ...hairpins],
        '{ type nat hook postrouting priority 100; }',
      ),
    ];
  }

  private admitted({ proto, src }: Row): Match {
    return all(protocols(proto), src === 'any' ? ANY : [`ip saddr ${src}`]);
  }

  /** `return` ends one list of rules and lets the next have its say. */
  private verdict(allows: boolean, rule?: Row): string {
    if (allows) return 'return';
    return `meta mark set ${rule ? this.deciders.push(rule) - 1 : 0} goto block`;
  }

  private members(id: string): string[] {
    return byId(this.site.groups, id).group_members;
  }

  private interfaceOf(network: Row): string {
    return this.wiring.interfaces.get(network.name)!;
  }

  /** The source zone follows the interface, and the destination zone the address. */
  private zoneBased() {
    const { zones, policies } = this.site;
    const zoneId = (key: string) => zones.find(({ zone_key }) => zone_key === key)!._id;
    const [external, gateway] = [zoneId('external'), zoneId('gateway')];
    const inOrder = enabled(policies).toSorted((a, b) => a.index - b.index);
    const pairs = zones.flatMap((from) =>
      zones.map((to) =>
        chain(
          `from_${from._id}_to_${to._id}`,
          inOrder
            .filter((p) => p.source.zone_id === from._id && p.destination.zone_id === to._id)
            .flatMap((policy) => this.policy(policy)),
        ),
      ),
    );
    const byDestination = zones.map(({ _id }) =>
      chain(`from_${_id}`, [
        ...this.lans.flatMap((lan) =>
          then(
            FAMILIES.flatMap((family) => addresses(family, 'daddr', subnetsOf(lan))),
            `goto from_${_id}_to_${lan.firewall_zone_id}`,
          ),
        ),
        `goto from_${_id}_to_${external}`,
      ]),
    );
    const bySource = (suffix: string) => [
      ...this.lans.map(
        (lan) => `iifname ${this.interfaceOf(lan)} goto from_${lan.firewall_zone_id}${suffix}`,
      ),
      `iifname wan goto from_${external}${suffix}`,
    ];
    return {
      chains: [...pairs, ...byDestination],
      forward: bySource(''),
      input: bySource(`_to_${gateway}`),
      output: [`goto from_${gateway}`],
    };
  }

  private policy(policy: Row): string[] {
    if (policy.protocol.startsWith('icmp') || FOR_UNAUTHORISED.test(policy.name)) return [];
    const families: Family[] = { IPV4: ['ip'], IPV6: ['ip6'], BOTH: FAMILIES }[policy.ip_version];
    const match = families.flatMap((family) =>
      all(
        version(family),
        protocols(policy.protocol, policy.match_opposite_protocol),
        states(policy.connection_states),
        this.hosts(policy.source, family, 'saddr'),
        this.hosts(policy.destination, family, 'daddr'),
        this.ports(policy.source, 'th sport'),
        this.ports(policy.destination, 'th dport'),
      ),
    );
    return then(match, this.verdict(policy.action === 'ALLOW', policy));
  }

  private hosts(side: Row, family: Family, field: string): Match {
    if (side.matching_target === 'ANY') return ANY;
    if (side.matching_target === 'NETWORK') {
      const subnets = side.network_ids.flatMap((id) => subnetsOf(byId(this.site.networks, id)));
      return addresses(family, field, subnets, side.match_opposite_networks);
    }
    return addresses(
      family,
      field,
      side.ips ?? this.members(side.ip_group_id),
      side.match_opposite_ips,
    );
  }

  private ports(side: Row, field: string): Match {
    if (side.port_matching_type === 'ANY') return ANY;
    const ports = side.port?.split(',') ?? this.members(side.port_group_id);
    return oneOf(field, ports, side.match_opposite_ports);
  }

  /** A forwarded packet must pass IN and OUT, and one for the gateway only LOCAL. */
  private legacy() {
    const kinds = [
      ['wan', 'WAN'],
      ...this.lans.map((lan) => [this.interfaceOf(lan), lan.purpose === 'guest' ? 'GUEST' : 'LAN']),
    ];
    const name = (kind: string, family: Family, direction: string) =>
      `${kind}${family === 'ip6' ? 'v6' : ''}_${direction}`;
    const jumps = (field: string, direction: string) =>
      FAMILIES.flatMap((family) =>
        kinds.flatMap(([device, kind]) =>
          then(version(family), `${field} ${device} jump ${name(kind!, family, direction)}`),
        ),
      );
    const inOrder = enabled(this.site.legacyRules).toSorted((a, b) => a.rule_index - b.rule_index);
    const chains = FAMILIES.flatMap((family) =>
      ['WAN', 'LAN', 'GUEST'].flatMap((kind) =>
        ['IN', 'OUT', 'LOCAL'].map((direction) => {
          const ruleset = name(kind, family, direction);
          const section = (isLate: boolean) =>
            inOrder
              .filter((rule) => rule.ruleset === ruleset && rule.rule_index >= 40_000 === isLate)
              .flatMap((rule) => this.legacyRule(rule, family));
          const drops = ['WAN_IN', 'WAN_LOCAL', 'GUEST_LOCAL'].includes(`${kind}_${direction}`);
          return chain(ruleset, [
            ...section(false),
            ...this.predefined(`${kind}_${direction}`, family),
            ...section(true),
            this.verdict(!drops),
          ]);
        }),
      ),
    );
    return {
      chains,
      forward: [...jumps('iifname', 'IN'), ...jumps('oifname', 'OUT')],
      input: jumps('iifname', 'LOCAL'),
    };
  }

  private predefined(ruleset: string, family: Family): string[] {
    const drop = this.verdict(false);
    const subnets = (field: string, lans: Row[]) =>
      addresses(family, field, lans.flatMap(subnetsOf));
    const byState = ['ct state established,related return', `ct state invalid ${drop}`];
    const isolated = this.lans.filter((lan) => lan.network_isolation_enabled);
    const offline = this.lans.filter((lan) => lan.internet_access_enabled === false);
    const switches = [
      ...then(all(subnets('saddr', isolated), subnets('daddr', this.lans)), drop),
      ...(family === 'ip' ? then(subnets('saddr', offline), `oifname wan ${drop}`) : []),
    ];
    const forwards = (family === 'ip' ? enabled(this.site.forwards) : []).flatMap((forward) =>
      then(this.admitted(forward), `ip daddr ${forward.fwd} th dport ${forward.fwd_port} return`),
    );
    const notForGuests = this.lans.filter(({ purpose }) => purpose !== 'guest').flatMap(subnetsOf);
    const rulesets: Record<string, string[]> = {
      WAN_IN: [...byState, ...forwards],
      WAN_LOCAL: byState,
      LAN_IN: switches,
      GUEST_IN: [
        ...switches,
        'th dport 53 return',
        ...then(addresses(family, 'daddr', [...PRIVATE, ...notForGuests]), drop),
      ],
      GUEST_LOCAL: ['th dport 53 return'],
    };
    return rulesets[ruleset] ?? [];
  }

  private legacyRule(rule: Row, family: Family): string[] {
    const end = (prefix: string, address: string, port: string): Match => {
      const network = byId(this.site.networks, rule[`${prefix}_networkconf_id`]);
      const subnet = network?.ip_subnet;
      const host =
        rule[`${prefix}_address`] ??
        (rule[`${prefix}_networkconf_type`] === 'ADDRv4' ? subnet.split('/')[0] : subnet);
      return all(
        host ? addresses(family, address, [host]) : ANY,
        rule[`${prefix}_port`] ? oneOf(port, rule[`${prefix}_port`].split(',')) : ANY,
        ...rule[`${prefix}_firewallgroup_ids`].map((id) =>
          byId(this.site.groups, id).group_type === 'port-group'
            ? oneOf(port, this.members(id))
            : addresses(family, address, this.members(id)),
        ),
      );
    };
    const match = all(
      protocols(rule.protocol ?? rule.protocol_v6, rule.protocol_match_excepted),
      states(['new', 'established', 'related', 'invalid'].filter((each) => rule[`state_${each}`])),
      end('src', 'saddr', 'th sport'),
      end('dst', 'daddr', 'th dport'),
    );
    return then(match, this.verdict(rule.action === 'accept', rule));
  }
}
