import { memoize } from 'es-toolkit/function';
import { type Fields, fieldsIn, type Impact, numberOf, textOf } from '../../../index.js';
import { memoizeWeakly } from '../../../internal.js';
import { parseSpan } from '../addresses/ip.js';
import type { SiteApi } from './api/site-api.js';
import { valuesAt } from './resources/references.js';
import type { Edit } from './resources/resource.js';

/** Where this server sits in the site, as far as the addresses of its connection tell. */
export interface ServerLocation {
  readonly localAddress?: string;
  readonly remoteAddress?: string;
  /** This server is then nowhere in the site, and only the console's place is known. */
  readonly viaCloud?: boolean;
  /** The connected client that this server runs on. */
  readonly client?: Fields;
  /** The connected client that the console runs on, where it is not the gateway itself. */
  readonly host?: Fields;
}

/** A device that traffic passes, with the ports that it uses there. */
interface Hop {
  readonly mac: string;
  readonly ports: readonly number[];
}

/** Only a few addresses are ever asked for, but each step of a long plan asks. */
const byAddress = memoizeWeakly((connected: Fields[]) =>
  memoize((address: string) => connected.find(({ ip }) => ip === address)),
);

export async function locateServer(site: SiteApi): Promise<ServerLocation> {
  const connected = await site.classic('stat/sta');
  const route = await site.unifi.route();
  const at = (address?: string): Fields | undefined => {
    const usual = parseSpan(address)?.text;
    return usual === undefined ? undefined : byAddress(connected)(usual);
  };
  if (!route.viaCloud) {
    return { ...route, client: at(route.localAddress), host: at(route.remoteAddress) };
  }
  const [system] = await site.classic('stat/sysinfo');
  const remoteAddress = valuesAt(system ?? {}, 'ip_addrs').find(at);
  return { ...route, remoteAddress, host: at(remoteAddress) };
}

/** The devices from this server to the gateway, and those from the console to it. */
export async function serverPath(site: SiteApi): Promise<Hop[]> {
  const ends = await endsOf(site);
  if (ends.length === 0) return [];
  return ends.flatMap(pathsThrough(await site.classic('stat/device')));
}

async function endsOf(site: SiteApi): Promise<Fields[]> {
  const { client, host } = await locateServer(site);
  return [...new Set([client, host])].filter((end) => end !== undefined);
}

/** Gives the devices between a connected client and the gateway, nearest first. */
export function pathsThrough(devices: readonly Fields[]): (client: Fields) => Hop[] {
  const uplinks = new Map(devices.map(({ mac, uplink }) => [mac, fieldsIn(uplink)]));
  return (client) => {
    const hops = new Map<unknown, Hop>();
    let [mac, port] = client.is_wired ? [client.sw_mac, client.sw_port] : [client.ap_mac];
    while (mac && !hops.has(mac)) {
      const uplink = uplinks.get(mac) ?? {};
      const ports = [port, uplink.port_idx].flatMap((index) => numberOf(index) ?? []);
      hops.set(mac, { mac: textOf(mac), ports });
      [mac, port] = [uplink.uplink_mac, uplink.uplink_remote_port];
    }
    return [...hops.values()];
  };
}

/** The connected clients that a step touches. With `cutsOff`, says so if this server or the console is one. */
export async function clientImpact(
  site: SiteApi,
  isTouched: (client: Fields) => boolean,
  cutsOff?: string | false,
): Promise<Impact> {
  const touched = (await site.classic('stat/sta')).filter(isTouched);
  const ends = cutsOff ? await endsOf(site) : [];
  return {
    clients: touched.map((client) => textOf(client.mac)),
    cutsOffServer: cutsOff && ends.some(isTouched) ? cutsOff : undefined,
  };
}

/** The connected clients that a record names at these paths, by MAC or network, before or after. */
export function targetedClients(
  { site, before = {}, after = {} }: Edit,
  ...paths: string[]
): Promise<Impact> {
  const named = new Set(
    paths.flatMap((path) => [...valuesAt(before, path), ...valuesAt(after, path)]),
  );
  return clientImpact(
    site,
    ({ mac, network_id }) => named.has(textOf(mac)) || named.has(textOf(network_id)),
  );
}
