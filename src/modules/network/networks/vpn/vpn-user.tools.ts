import {
  Arg,
  type Change,
  type Fields,
  findRecord,
  ListArgs,
  NOT_YET_DRAWN,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import * as ip from '../../addresses/ip.js';
import { formats, NetworkApi, NetworkArea, refuse, type Site, someOf } from '../../core/index.js';
import { isWireGuardServer, vpnUsers } from '../vlans/vpn-users.js';
import { vpnServers } from './vpns.js';
import { newPrivateKey, publicKeyOf } from './wireguard-keys.js';
import {
  profileDnsOf,
  endpointOf,
  profileFilename,
  profileText,
  serverKeyOf,
} from './wireguard-profile.js';

/** IPv6 too, so that none of it goes round the tunnel. */
const ALL_TRAFFIC = ['0.0.0.0/0', '::/0'];
const route = formats.span('a subnet such as 10.1.0.0/24, or an address', ['subnet', 'address']);

class CreateArgs extends WriteArgs {
  @Arg.text('Person or device', { maxLength: 128 }) name!: string;
  @Arg.text('Id or name, if there are several') server: string = '';
  @Arg.text("The site's public host. Default: found") endpoint: string = '';
  @Arg.list('string', 'Subnets to tunnel. Default: all traffic') routes: string[] = [];
}

class DeleteArgs extends WriteArgs {
  @Arg.text('Id, name or address') id!: string;
  @Arg.text('If several have the name') server: string = '';
}

@NetworkArea('vpn', vpnUsers)
export class VpnUserTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_vpn_users',
    effect: 'read',
    description:
      "List who may connect to the WireGuard servers. Other VPNs' users are RADIUS accounts.",
    keywords: 'peers remote access people',
    rows: [...vpnUsers.summary, 'network_name', 'allowed_ips'],
  })
  async list(args: ListArgs): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    const [servers, users] = await Promise.all([site.list(vpnServers), site.list(vpnUsers)]);
    const names = new Map(servers.map(({ _id, name }) => [_id, name]));
    return users.map((user) => ({ ...user, network_name: names.get(user.network_id) }));
  }

  @Tool({
    name: 'create_vpn_user',
    effect: 'write',
    description: 'Add a WireGuard user. A person collects the profile; you never see it.',
    keywords: 'peer remote access give work from home onboard qr code config',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const [server, users] = await Promise.all([
      serverNamed(site, args.server),
      site.list(vpnUsers),
    ]);
    const name = args.name.trim();
    refuseNamesake(users, server, name);
    const address = freeAddress(server, users);
    const { endpoint, warnings } = await endpointOf(site, server, args.endpoint);
    const dns = profileDnsOf(server);
    const chosen = args.routes.filter((each) => each.trim()).map(subnetOf);
    // The DNS servers are the site's, so they are reached through the tunnel.
    const routes =
      chosen.length > 0 ? [...chosen, ...dns.map((each) => `${each}/32`)] : ALL_TRAFFIC;
    const tunnel = { address, dns, serverKey: serverKeyOf(server), routes, endpoint };
    const user = { network_id: server._id, name, interface_ip: address, allowed_ips: [] };
    const step = await site.createStep(
      vpnUsers,
      { ...user, public_key: NOT_YET_DRAWN },
      // In the step, so that an approval holds the profile to what was shown.
      { context: { tunnel } },
    );
    const on = textOf(server.name);
    const shown = { name, interface_ip: address, network_name: on, endpoint, routes };
    return {
      summary: `Add VPN user '${name}' to '${on}', connecting to ${endpoint}`,
      steps: [step],
      warnings: warnings.concat(
        server.enabled === false ? `VPN server ${quotedName(on)} is switched off.` : [],
      ),
      dryRun: { would_create: { vpn_user: shown } },
      newSecrets: [
        {
          draw() {
            const key = newPrivateKey();
            const text = profileText(tunnel, key);
            const title = `WireGuard profile of '${name}'`;
            const fields = { public_key: publicKeyOf(key) };
            return { title, text, qr: text, filename: profileFilename(name), fields };
          },
        },
      ],
      result: (outcome) => ({ _id: outcome.step.id, network_id: server._id, ...shown }),
    };
  }

  @Tool({
    name: 'delete_vpn_user',
    effect: 'destructive',
    confirm: true,
    description: "Revoke a WireGuard user's access.",
    keywords: 'peer remove leaver off-board left company lost stolen laptop',
  })
  async delete({ controller, id, server }: DeleteArgs): Promise<Change> {
    const site = this.network.on(controller);
    const serverId = server.trim() && (await serverNamed(site, server))._id;
    const users = (await site.list(vpnUsers)).filter(
      ({ network_id }) => !serverId || network_id === serverId,
    );
    const { noun, otherNames } = vpnUsers;
    return site.planDelete(vpnUsers, findRecord(users, id, { noun, ids: ['_id'], otherNames }));
  }
}

function subnetOf(typed: string): string {
  const text = route(typed, 'routes');
  return text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`;
}

async function serverNamed(site: Site, reference: string): Promise<Fields> {
  if (reference.trim()) {
    const server = await site.get(vpnServers, reference);
    if (isWireGuardServer(server)) return server;
    refuse(`'${textOf(server.name)}' is no WireGuard server. Its users are RADIUS accounts.`);
  }
  const servers = (await site.list(vpnServers)).filter(isWireGuardServer);
  const [only, ...others] = servers;
  if (!only) throw new ToolError('not_found', 'The site has no WireGuard server.');
  if (others.length === 0) return only;
  return refuse(`Give server: ${someOf(servers.map(({ name }) => `'${textOf(name)}'`))}.`);
}

/** A console allows namesakes, but a leaver's second profile is easily missed. */
function refuseNamesake(users: readonly Fields[], server: Fields, name: string): void {
  const isTaken = users.some(
    (user) =>
      user.network_id === server._id && textOf(user.name).toLowerCase() === name.toLowerCase(),
  );
  if (!isTaken) return;
  const advice = 'Give each device a name of its own, or revoke the old one first.';
  throw new ToolError(
    'conflict',
    `'${textOf(server.name)}' already has a user '${name}'. ${advice}`,
  );
}

function freeAddress({ name, ip_subnet }: Fields, users: readonly Fields[]): string {
  const taken = new Set([ip.gatewayOf(ip_subnet), ...users.map((user) => user.interface_ip)]);
  for (let offset = 1; offset < 2 ** (32 - ip.prefixOf(ip_subnet)) - 1; offset++) {
    const address = ip.addressAt(ip_subnet, offset);
    if (!taken.has(address)) return address;
  }
  const problem = `VPN server '${textOf(name)}' has no free address in ${textOf(ip_subnet)}`;
  throw new ToolError('conflict', `${problem}. Revoke a user, or widen its subnet.`);
}
