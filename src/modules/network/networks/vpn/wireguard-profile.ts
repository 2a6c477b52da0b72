import { isIPv6 } from 'node:net';
import { deburr } from 'es-toolkit/string';
import { type Fields, textOf, ToolError, valueAt } from '../../../../index.js';
import * as ip from '../../addresses/ip.js';
import { formats, refuse, type Site } from '../../core/index.js';
import { dynamicDns } from '../dns/dynamic-dns.js';
import { dnsServersOf } from '../vlans/dhcp-options.js';
import { isWireGuardKey, publicKeyOf } from './wireguard-keys.js';

/** WireGuard names its interface after the file, and an interface's name is at most this long. */
const MAX_TUNNEL_NAME = 15;
const NOT_PUBLIC = [...ip.PRIVATE_RANGES, '100.64.0.0/10'];
/** A router in front of the gateway may forward another port. A bare IPv6 address does not match. */
const HOST_AND_PORT = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/;

/** All of a client's profile but its own key. */
interface Tunnel {
  readonly address: string;
  readonly dns: readonly string[];
  readonly serverKey: string;
  readonly routes: readonly string[];
  readonly endpoint: string;
}

export function profileText(tunnel: Tunnel, privateKey: string): string {
  return [
    '[Interface]',
    `PrivateKey = ${privateKey}`,
    `Address = ${tunnel.address}/32`,
    ...(tunnel.dns.length > 0 ? [`DNS = ${tunnel.dns.join(', ')}`] : []),
    '',
    '[Peer]',
    `PublicKey = ${tunnel.serverKey}`,
    `AllowedIPs = ${tunnel.routes.join(', ')}`,
    `Endpoint = ${tunnel.endpoint}`,
    '',
  ].join('\n');
}

export function profileFilename(name: string): string {
  const stem = (deburr(name).match(/[a-z\d]+/gi) ?? ['vpn']).join('-');
  return `${stem.slice(0, MAX_TUNNEL_NAME)}.conf`;
}

/** The private key goes first, since a restore or an edit may leave an old public one beside it. */
export function serverKeyOf(server: Fields): string {
  const [own, shown] = [server.x_wireguard_private_key, server.wireguard_public_key].map(textOf);
  if (own && isWireGuardKey(own)) return publicKeyOf(own);
  if (shown && isWireGuardKey(shown)) return shown;
  const problem = `The console shows no key for VPN server '${textOf(server.name)}', so no profile can be made`;
  throw new ToolError('conflict', `${problem}. A new server gets its users in a later change.`);
}

/** Each value is checked, because a line break in one would add a line to the profile. */
export function profileDnsOf(server: Fields): string[] {
  return dnsServersOf(server).map((address) => formats.ipv4Address(address, 'Its DNS server'));
}

/** Where a client finds the server, with a warning if that is no address on the internet. */
export async function endpointOf(
  site: Site,
  server: Fields,
  asked: string,
): Promise<{ endpoint: string; warnings: string[] }> {
  const found = asked.trim() || (await hostOf(site, server));
  if (!found) refuse("The gateway shows no WAN address. Give the site's public one as endpoint.");
  const [, bracketed, plain, port] = HOST_AND_PORT.exec(found) ?? [];
  const host = formats.host(bracketed ?? plain ?? found, 'endpoint');
  const listensOn = formats.port(port ?? server.local_port, "The endpoint's port");
  const isHidden = !asked.trim() && NOT_PUBLIC.some((range) => ip.contains(range, host));
  const warning = `The profile points to ${host}, which the internet cannot reach. Give the site's public name or address as endpoint.`;
  return {
    endpoint: `${isIPv6(host) ? `[${host}]` : host}:${textOf(listensOn)}`,
    warnings: isHidden ? [warning] : [],
  };
}

/** A name goes before the WAN's present address, which the provider may change. */
async function hostOf(site: Site, server: Fields): Promise<string | undefined> {
  const override = textOf(server.vpn_client_configuration_remote_ip_override);
  if (server.vpn_client_configuration_remote_ip_override_enabled && override) return override;
  const bound = textOf(server.wireguard_local_wan_ip).replace('any', '');
  const wan = textOf(server.wireguard_interface) || 'wan';
  const [names, devices] = await Promise.all([
    site.listIfAny(dynamicDns),
    site.classic('stat/device'),
  ]);
  const leased = devices
    .map((device) => textOf(valueAt(device, `${wan === 'wan' ? 'wan1' : wan}.ip`)))
    .find((address) => address && address !== '0.0.0.0');
  // A dynamic DNS name follows the WAN's main address, and the server may listen on another.
  if (bound && bound !== leased) return bound;
  const named = names
    .filter((entry) => (textOf(entry.interface) || 'wan') === wan)
    .map((entry) => textOf(entry.host_name))
    .find((name) => /^[\w-]+(\.[\w-]+)+$/.test(name) && name !== 'all.dnsomatic.com');
  return named ?? leased;
}
