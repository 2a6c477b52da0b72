import { type Change, type Fields, ListArgs, Tool } from '../../../../index.js';
import { NetworkApi, NetworkArea, RecordRef, RecordUpdate } from '../../core/index.js';
import {
  clientFields,
  NewClient,
  NewServer,
  NewTunnel,
  serverFields,
  tunnelFields,
} from './new-vpn.js';
import { withState } from './vpn-state.js';
import { planDeleteWithUsers } from '../vlans/vpn-users.js';
import { vpnClients, vpnNamed, vpnServers, vpnTunnels } from './vpns.js';

@NetworkArea('vpn', vpnServers, vpnClients, vpnTunnels)
export class VpnTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_vpn_servers',
    effect: 'read',
    description: 'List the VPN servers that remote users connect to.',
    keywords: 'wireguard openvpn l2tp remote access',
    rows: vpnServers.summary,
  })
  listServers(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(vpnServers);
  }

  @Tool({
    name: 'list_vpn_clients',
    effect: 'read',
    description: "List the gateway's own connections to VPN providers.",
    keywords: 'wireguard openvpn outbound',
    rows: [...vpnClients.summary, 'state'],
  })
  listClients(args: ListArgs): Promise<Fields[]> {
    return withState(this.network.on(args.controller), vpnClients);
  }

  @Tool({
    name: 'list_vpn_tunnels',
    effect: 'read',
    description: 'List site-to-site VPN tunnels, and whether each is up.',
    keywords: 'ipsec openvpn branch office status down',
    rows: [...vpnTunnels.summary, 'state'],
  })
  listTunnels(args: ListArgs): Promise<Fields[]> {
    return withState(this.network.on(args.controller), vpnTunnels);
  }

  @Tool({
    name: 'create_vpn_server',
    effect: 'write',
    description: 'Add a WireGuard server on the first WAN. create_vpn_user adds its users.',
    keywords: 'remote access away from home travel',
  })
  createServer(args: NewServer): Promise<Change> {
    return this.network.on(args.controller).planCreate(vpnServers, serverFields(args));
  }

  @Tool({
    name: 'create_vpn_client',
    effect: 'write',
    description: 'Connect the gateway to a WireGuard provider. Only routed traffic uses it.',
    keywords: 'nordvpn mullvad proton privacy',
  })
  createClient(args: NewClient): Promise<Change> {
    return this.network.on(args.controller).planCreate(vpnClients, clientFields(args));
  }

  @Tool({
    name: 'create_vpn_tunnel',
    effect: 'write',
    description: 'Add an IPsec site-to-site tunnel: IKEv2, AES-256, SHA-256, DH group 14.',
    keywords: 'branch offices link',
  })
  createTunnel(args: NewTunnel): Promise<Change> {
    return this.network.on(args.controller).planCreate(vpnTunnels, tunnelFields(args));
  }

  @Tool({
    name: 'update_vpn',
    effect: 'write',
    description: 'Change, enable or disable a VPN server, client or tunnel.',
    keywords: 'toggle turn on off wireguard openvpn ipsec',
  })
  async update({ controller, id, updates }: RecordUpdate): Promise<Change> {
    const site = this.network.on(controller);
    return site.planUpdate(...(await vpnNamed(site, id)), updates);
  }

  @Tool({
    name: 'delete_vpn',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a VPN server, client or tunnel.',
    keywords: 'wireguard openvpn ipsec',
  })
  async delete({ controller, id }: RecordRef): Promise<Change> {
    const site = this.network.on(controller);
    return planDeleteWithUsers(site, ...(await vpnNamed(site, id)));
  }
}
