import { type Fields, type Impact, numberOf, textOf, ToolError } from '../../../../index.js';
import {
  classic,
  clientImpact,
  crud,
  type Draft,
  type Edit,
  footholdIn,
  formats,
  idsOf,
  ip,
  patched,
  type Resource,
  valuesAt,
  withOfficialWrites,
} from '../../core/index.js';
import { radiusProfiles } from '../../wifi/radius/radius-profiles.js';
import { dhcpSwitches } from './dhcp-switches.js';
import { officialNetworks } from './official-networks.js';

/** People write `10.0.50.0/24`; the console wants the gateway's address, `10.0.50.1/24`. */
export const gatewaySubnet = formats.format('an IPv4 subnet such as 10.0.50.0/24', (value) => {
  const { family, form, text } = ip.parseSpan(value) ?? {};
  if (family !== 'ipv4' || form !== 'subnet') return undefined;
  const prefix = ip.prefixOf(text);
  return text === ip.networkOf(text) && prefix < 31 ? `${ip.addressAt(text, 1)}/${prefix}` : text;
});

/** VPNs are networks of these purposes. */
const VPN_CREATORS = new Map([
  ['remote-user-vpn', 'create_vpn_server'],
  ['vpn-client', 'create_vpn_client'],
  ['site-vpn', 'create_vpn_tunnel'],
]);

function vpnTools(purpose: string): Resource['tools'] | undefined {
  const create = VPN_CREATORS.get(purpose);
  return create ? { ...crud('vpn'), create } : undefined;
}

const stored = withOfficialWrites(classic('rest/networkconf'), officialNetworks);

export const networks: Resource = {
  type: 'network',
  section: 'networks',
  noun: 'network',
  at: {
    ...stored,
    // Mended outside the step, because the console would refuse an undo that put the fault back.
    update: (site, current, patch) =>
      stored.update(
        site,
        current,
        lacksPrefixSize(patched(current, patch))
          ? { ...patch, wan_dhcpv6_pd_size_auto: true }
          : patch,
      ),
  },
  tools: crud('vlan'),
  toolsOf: ({ purpose }) => vpnTools(textOf(purpose)),
  sentTo: { x_openvpn_password: ['openvpn_configuration'] },
  summary: [
    '_id',
    'name',
    'purpose',
    'enabled',
    'vlan',
    'vlan_enabled',
    'ip_subnet',
    'dhcpd_enabled',
    'dhcpd_start',
    'dhcpd_stop',
    'ipv6_interface_type',
    'ipv6_subnet',
    'ipv6_ra_enabled',
    'ipv6_client_address_assignment',
    'wan_type',
    'vpn_type',
  ],
  otherNames: (network) => {
    const tag = tagOf(network);
    return tag ? [tag, `VLAN ${tag}`, `VLAN${tag}`] : [];
  },
  fieldNames: {
    vlan_id: 'vlan',
    subnet: 'ip_subnet',
    dhcp_start: 'dhcpd_start',
    dhcp_stop: 'dhcpd_stop',
  },
  required: ['name'],
  formats: {
    name: formats.trimmed,
    vlan: formats.integer(1, 4094),
    ip_subnet: gatewaySubnet,
    dhcpd_start: formats.ipv4Address,
    dhcpd_stop: formats.ipv4Address,
  },
  refs: { radiusprofile_id: radiusProfiles },
  adjust: (patch) => ({ ...dhcpSwitches(patch), ...patch }),
  validate(draft) {
    refuseTaken(draft);
    refuseStrandedPool(draft);
  },
  impact,
};

export function isWan(network: Fields): boolean {
  return network.purpose === 'wan';
}

/** A network that clients join, as opposed to an uplink or a VPN. */
export function isLan(network: Fields): boolean {
  return ['corporate', 'guest', 'vlan-only'].includes(textOf(network.purpose));
}

/** Whether one of the addresses is in the network, or at the far end of its tunnel. */
export function routesAny(network: Fields, addresses: readonly (string | undefined)[]): boolean {
  return ['ip_subnet', 'remote_vpn_subnets']
    .flatMap((field) => valuesAt(network, field))
    .some((subnet) => addresses.some((address) => ip.contains(subnet, address)));
}

/** A WAN can be stored like this, and is then refused at every write. */
function lacksPrefixSize(network: Fields): boolean {
  return network.wan_dhcpv6_pd_size_auto === false && !network.wan_dhcpv6_pd_size;
}

function tagOf(network: Fields): number | undefined {
  return isLan(network) && network.vlan_enabled !== false ? numberOf(network.vlan) : undefined;
}

function refuseTaken({ after, others, changes }: Draft): void {
  const [name, tag] = [textOf(after.name), tagOf(after)];
  for (const other of others) {
    const refuse = (what: string): never => {
      throw new ToolError('conflict', `${what} network '${textOf(other.name)}'.`);
    };
    if (changes('name') && textOf(other.name).toLowerCase() === name.toLowerCase()) {
      refuse('There is already a');
    }
    if (changes('vlan', 'vlan_enabled') && tag && tag === tagOf(other)) {
      refuse(`VLAN ${tag} is taken by`);
    }
    if (changes('ip_subnet') && ip.overlaps(after.ip_subnet, other.ip_subnet)) {
      refuse(`${textOf(after.ip_subnet)} overlaps ${textOf(other.ip_subnet)} of`);
    }
  }
}

/** The console keeps a pool that lies outside the subnet, and then hands out nothing. */
function refuseStrandedPool({ after, changes }: Draft): void {
  if (!after.dhcpd_enabled || !isLan(after)) return;
  if (!changes('ip_subnet', 'dhcpd_start', 'dhcpd_stop', 'dhcpd_enabled')) return;
  const ends = [after.dhcpd_start, after.dhcpd_stop];
  const pool = ends.map(textOf).join('-');
  if (ip.parseSpan(pool) && ends.every((end) => ip.isHostIn(after.ip_subnet, end))) return;
  throw new ToolError(
    'invalid',
    `The DHCP pool ${pool} does not fit ${textOf(after.ip_subnet)}. Give a dhcpd_start and a later dhcpd_stop among its host addresses.`,
  );
}

/** A WireGuard server's clients are kept apart from it, and go when it does. */
export function lostPeers({ before, after }: Edit): string[] {
  if (after || before?.vpn_type !== 'wireguard-server') return [];
  return [`An undo makes the server '${textOf(before.name)}' again, but not its list of clients.`];
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before, after, changes } = edit;
  const becomesGuest =
    after?.purpose === 'guest' && changes('purpose') && !changes('firewall_zone_id');
  const warnings = [
    becomesGuest &&
      (await site.firewallModel()) === 'zones' &&
      'A zone-based console may store a guest network as corporate, which is not isolated.',
    !!after &&
      lacksPrefixSize(after) &&
      'The WAN has no IPv6 prefix size, so that is set to automatic.',
    ...lostPeers(edit),
  ].filter((warning) => warning !== false);
  if (!before) return { warnings };

  const ids = idsOf(networks, before);
  const { clients } = await clientImpact(site, (client) => ids.includes(textOf(client.network_id)));
  const { localAddress, remoteAddress, client } = await footholdIn(site);
  const carriesServer =
    ids.includes(textOf(client?.network_id)) || routesAny(before, [localAddress, remoteAddress]);
  const turned = (field: string, value: boolean): boolean =>
    changes(field) && after?.[field] === value;
  const disrupts =
    !after ||
    changes('ip_subnet', 'vlan', 'vlan_enabled', 'purpose', 'firewall_zone_id') ||
    turned('enabled', false) ||
    turned('dhcpd_enabled', false) ||
    turned('network_isolation_enabled', true);
  const reason = `This server reaches the console through network '${textOf(before.name)}'.`;
  return { warnings, clients, cutsOffServer: carriesServer && disrupts ? reason : undefined };
}
