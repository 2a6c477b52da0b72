import { rangeOf } from '../../../../field-rules/index.js';
import { type Fields, type Impact, numberOf, textOf, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import {
  classic,
  clientImpact,
  crud,
  type Draft,
  type Edit,
  formats,
  idsOf,
  locateServer,
  lostToAuto,
  patched,
  refuse,
  type Resource,
  someOf,
  valuesAt,
  withOfficialWrites,
} from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { radiusProfiles } from '../radius/radius-profiles.js';
import { adjustNetwork, NETWORK_PREFERENCES } from './adjust-network.js';
import { poolBeside, refuseBadDhcp } from './dhcp-options.js';
import { officialNetworks } from './official-networks.js';
import { lostUsers } from './vpn-users.js';

export const VLAN_IDS = rangeOf('networkconf', 'vlan');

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
    // Added outside the step, because the console would refuse an undo that took them away again.
    update: (site, current, patch) =>
      stored.update(site, current, {
        ...(isLan(current) && poolBeside(patch, current)),
        ...patch,
        ...(lacksPrefixSize(patched(current, patch)) && { wan_dhcpv6_pd_size_auto: true }),
      }),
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
    vlan: formats.within(VLAN_IDS),
    ip_subnet: gatewaySubnet,
    dhcpd_start: formats.ipv4Address,
    dhcpd_stop: formats.ipv4Address,
  },
  refs: { radiusprofile_id: radiusProfiles },
  adjust: adjustNetwork,
  validate(draft) {
    refuseTaken(draft);
    if (isLan(draft.after)) refuseBadLan(draft);
  },
  impact,
};

export function isWan(network: Fields): boolean {
  return network.purpose === 'wan';
}

export function isVpn(network: Fields): boolean {
  return VPN_CREATORS.has(textOf(network.purpose));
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

export function tagOf(network: Fields): number | undefined {
  return isLan(network) && network.vlan_enabled !== false ? numberOf(network.vlan) : undefined;
}

function refuseTaken({ after, others, changes }: Draft): void {
  const [name, tag] = [textOf(after.name), tagOf(after)];
  for (const other of others) {
    const conflict = (what: string): never => {
      throw new ToolError('conflict', `${what} network '${textOf(other.name)}'.`);
    };
    if (changes('name') && textOf(other.name).toLowerCase() === name.toLowerCase()) {
      conflict('There is already a');
    }
    if (changes('vlan', 'vlan_enabled') && tag && tag === tagOf(other)) {
      conflict(`VLAN ${tag} is taken by`);
    }
    if (changes('ip_subnet') && ip.overlaps(after.ip_subnet, other.ip_subnet)) {
      conflict(`${textOf(after.ip_subnet)} overlaps ${textOf(other.ip_subnet)} of`);
    }
  }
}

function refuseBadLan(draft: Draft): void {
  const { after, others, changes } = draft;
  refuseBadDhcp(draft);
  if (after.vlan_enabled && !after.vlan && changes('vlan', 'vlan_enabled'))
    refuse('vlan_enabled needs a vlan.');
  if (
    after.purpose === 'vlan-only' &&
    after.network_isolation_enabled &&
    changes('purpose', 'network_isolation_enabled')
  ) {
    refuse('The gateway does not route a VLAN-only network, so it cannot isolate it.');
  }
  if (after.ipv6_interface_type !== 'pd') return;
  if (!changes('ipv6_interface_type', 'ipv6_pd_interface', 'ipv6_pd_start', 'ipv6_pd_stop')) return;
  const uplink = others.find(
    (other) =>
      isWan(other) && textOf(other.wan_networkgroup).toLowerCase() === after.ipv6_pd_interface,
  );
  if (uplink?.wan_type_v6 === 'dhcpv6' && after.ipv6_pd_start && after.ipv6_pd_stop) return;
  refuse(
    'Prefix delegation needs an address range, and in ipv6_pd_interface a WAN that uses DHCPv6. set_wan_ipv6 and set_lan_ipv6 set these up.',
  );
}

/** The console goes by the address, whichever network a reservation names. */
async function refuseReservedAddresses({ site }: Edit, network: Fields): Promise<void> {
  const isReleased = ({ _id }: Fields): boolean =>
    site.pending.some(({ id, after }) => id === _id && (!after || 'fixed_ip' in after));
  const addresses = (await site.classic('list/user'))
    .filter((client) => client.use_fixedip && !isReleased(client))
    .map((client) => textOf(client.fixed_ip))
    .filter((address) => ip.contains(textOf(network.ip_subnet), address));
  if (addresses.length === 0) return;
  const problem = `Network '${textOf(network.name)}' holds the reserved addresses ${someOf(addresses)}`;
  throw new ToolError('conflict', `${problem}. Delete those with delete_static_dhcp_lease first.`);
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before, after, changes } = edit;
  const lost = await lostUsers(edit);
  const warnings = [
    !!after &&
      lacksPrefixSize(after) &&
      'The WAN has no IPv6 prefix size, so that is set to automatic.',
    ...(lost.warnings ?? []),
  ].filter((warning) => warning !== false);
  if (!before) return { warnings };
  if (!after && isLan(before)) await refuseReservedAddresses(edit, before);

  const ids = idsOf(networks, before);
  const { clients } = await clientImpact(site, (client) => ids.includes(textOf(client.network_id)));
  const { localAddress, remoteAddress, client } = await locateServer(site);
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
  const reason = `This server reaches the console through network ${quotedName(textOf(before.name))}.`;
  return {
    warnings,
    clients,
    cutsOffServer: carriesServer && disrupts ? reason : undefined,
    needsConfirmation:
      lost.needsConfirmation ?? lostIsolation(edit) ?? lostToAuto(NETWORK_PREFERENCES, edit),
  };
}

function lostIsolation({ before, after, changes }: Edit): string | undefined {
  if (!before || !after) return undefined;
  const isLost =
    (before.network_isolation_enabled && !after.network_isolation_enabled) ||
    // The console stores `guest` only in the Hotspot zone.
    (before.purpose === 'guest' && changes('purpose', 'firewall_zone_id'));
  return isLost
    ? `Network ${quotedName(textOf(before.name))} is then no longer kept from the others.`
    : undefined;
}
