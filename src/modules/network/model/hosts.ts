import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { memoizeOn } from './memoize-on.js';
import type { Client, Endpoint, SiteModel, SwitchPort } from './site-model.js';

/** A device on a host's way to the gateway, and the port at which its traffic comes in. */
export interface Link {
  readonly device?: Client;
  readonly port?: SwitchPort;
}

const byMac = memoizeOn(
  (clients: readonly Client[], devices: readonly Client[]) =>
    new Map([...clients, ...devices].map((host) => [host.mac, host])),
);

const portsById = memoizeWeakly(
  (ports: readonly SwitchPort[]) => new Map(ports.map((port) => [port.id, port])),
);

export function hostWithMac(site: SiteModel, mac?: string): Client | undefined {
  return mac === undefined ? undefined : byMac(site.clients, site.devices).get(mac);
}

/** The client or device, if the endpoint is a single one that the site knows. */
export function hostOf(site: SiteModel, { macs }: Endpoint): Client | undefined {
  return macs?.length === 1 ? hostWithMac(site, macs[0]) : undefined;
}

/** The devices from a host toward the gateway, as far as they are known. */
export function linksOf(site: SiteModel, end: Endpoint): Link[] {
  const links: Link[] = [];
  for (let uplink = hostOf(site, end)?.uplink; uplink;) {
    const device = hostWithMac(site, uplink.mac);
    if (links.some((link) => link.device === device)) break;
    links.push({ device, port: portsById(site.ports).get(`${uplink.mac}/${uplink.port}`) });
    uplink = device?.isGateway ? undefined : device?.uplink;
  }
  return links;
}
