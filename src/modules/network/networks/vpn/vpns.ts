import { type Fields, findRecord, type Impact, textOf, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import {
  changesMoreThan,
  type Draft,
  type Edit,
  formats,
  locateServer,
  type Resource,
  type Site,
  valuesAt,
} from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { networks, routesAny } from '../vlans/networks.js';
import { validateType } from './vpn-rules.js';
import { lostUsers } from '../vlans/vpn-users.js';
import { isWireGuardKey, newPrivateKey } from './wireguard-keys.js';

/** What a new VPN cannot leave empty, if it is of a type that has the field. */
const NEEDED = [
  'ip_subnet',
  'remote_vpn_subnets',
  'ipsec_peer_ip',
  'x_ipsec_pre_shared_key',
  'x_wireguard_private_key',
  'wireguard_client_peer_ip',
  'wireguard_client_peer_public_key',
];

const remoteSubnet = formats.span('an IPv4 subnet such as 10.1.0.0/24', ['subnet'], 'ipv4');
const wireGuardKey: formats.Format<string> = (value, field) => {
  const key = textOf(value).trim();
  if (isWireGuardKey(key)) return key;
  // The usual message would quote the key.
  throw new ToolError('invalid', `${field} must be a WireGuard key: 44 characters of base64.`);
};

/** VPNs are networks of one purpose. */
function vpnsOf(type: string, noun: string, purpose: string, shown: string[]): Resource {
  return {
    type,
    noun,
    at: {
      ...networks.at,
      list: async (site) =>
        (await networks.at.list(site)).filter((network) => network.purpose === purpose),
      project: (step, ...rest) =>
        networks.at.project?.(
          { ...step, after: step.after && { ...step.after, purpose } },
          ...rest,
        ) ?? [],
      create: (site, fields) =>
        networks.at.create(site, { ...serverKey(fields), ...fields, purpose }),
    },
    viewOf: networks,
    idKey: 'vpn_id',
    tools: networks.toolsOf?.({ purpose }) ?? {},
    sentTo: networks.sentTo,
    summary: ['_id', 'name', 'enabled', 'vpn_type', ...shown],
    required: ['name'],
    formats: networks.formats,
    inputFormats: {
      local_port: formats.port,
      ipsec_peer_ip: formats.host,
      remote_vpn_subnets: formats.listOf(remoteSubnet),
      wireguard_client_peer_ip: formats.host,
      wireguard_client_peer_port: formats.port,
      wireguard_client_peer_public_key: wireGuardKey,
      x_wireguard_private_key: wireGuardKey,
    },
    refs: networks.refs,
    validate,
    impact,
  };
}

export const vpnServers = vpnsOf('vpn_server', 'VPN server', 'remote-user-vpn', [
  'ip_subnet',
  'local_port',
  'radiusprofile_id',
  'wireguard_public_key',
]);

export const vpnClients = vpnsOf('vpn_client', 'VPN client', 'vpn-client', [
  'ip_subnet',
  'wireguard_client_peer_ip',
  'wireguard_client_peer_port',
  'wireguard_client_configuration_filename',
  'openvpn_configuration_filename',
]);

export const vpnTunnels = vpnsOf('vpn_tunnel', 'site-to-site tunnel', 'site-vpn', [
  'remote_vpn_subnets',
  'ipsec_peer_ip',
  'ipsec_key_exchange',
  'openvpn_remote_host',
]);

/** The server, client or tunnel with this id or name, and which of those it is. */
export async function vpnNamed(site: Site, reference: string): Promise<[Resource, Fields]> {
  const lists = [vpnServers, vpnClients, vpnTunnels].map(async (kind) =>
    (await site.list(kind)).map((vpn) => ({ ...vpn, kind, vpn })),
  );
  const lookup = { noun: 'VPN', ids: networks.at.ids };
  const { kind, vpn } = findRecord((await Promise.all(lists)).flat(), reference, lookup);
  return [kind, vpn];
}

/** The console makes no key. Made as the write is sent, this one is in no plan or preview. */
function serverKey({ vpn_type, x_wireguard_private_key }: Fields): Fields {
  if (vpn_type !== 'wireguard-server' || x_wireguard_private_key) return {};
  return { x_wireguard_private_key: newPrivateKey() };
}

async function validate(draft: Draft): Promise<void> {
  const { site, before, after, changes } = draft;
  if (before && changes('purpose', 'vpn_type')) {
    throw new ToolError('invalid', "A VPN's type is fixed. Create another VPN instead.");
  }
  const empty = Object.keys(after).find(
    (field) => !before && valuesAt(after, field).length === 0 && NEEDED.includes(field),
  );
  if (empty) throw new ToolError('invalid', `The VPN's ${empty} cannot be empty.`);
  const others = (await site.list(networks)).filter((network) => network._id !== before?._id);
  await networks.validate?.({ ...draft, others });
  await validateType({ ...draft, others });

  const refuse = (problem: string, rival?: Fields | false): void => {
    if (rival) throw new ToolError('conflict', `${problem} '${textOf(rival.name)}'.`);
  };
  refuse(
    `Port ${textOf(after.local_port)} is taken by`,
    !!after.local_port &&
      changes('local_port') &&
      others.find((other) => other.local_port === after.local_port),
  );
  for (const subnet of changes('remote_vpn_subnets') ? valuesAt(after, 'remote_vpn_subnets') : []) {
    refuse(
      `The remote subnet ${subnet} lies in network`,
      others.find((other) => ip.contains(other.ip_subnet, subnet)),
    );
  }
}

async function impact(edit: Edit): Promise<Impact> {
  const { site, before } = edit;
  const { localAddress, remoteAddress } = await locateServer(site);
  const carriesServer = routesAny(before ?? {}, [localAddress, remoteAddress]);
  return {
    ...(await lostUsers(edit)),
    cutsOffServer:
      carriesServer && changesMoreThan(edit, 'name')
        ? `This server reaches the console through VPN ${quotedName(textOf(before?.name))}.`
        : undefined,
  };
}
