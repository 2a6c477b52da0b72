import { type ServerLocation, valuesAt } from '../../core/index.js';
import { isConsole } from '../../devices/devices.js';
import { addressesOf, overlap, PRIVATE_ADDRESSES, type SiteRecords } from '../../model/index.js';
import { isLan, routesAny } from '../../networks/vlans/networks.js';

export interface Location extends ServerLocation {
  /** Where the console stands. Any but a `gateway` is another machine, such as a Cloud Key. */
  readonly place: 'gateway' | 'inside' | 'outside';
}

/** Decides where the console stands, from the ends of the connection and the site's lists. */
export function placeConsole(
  seen: ServerLocation,
  { devices, networks = [], system = [] }: Partial<SiteRecords>,
): Location {
  const isHosted = devices?.some(isConsole) === false;
  if (seen.viaCloud) {
    // A hosted console that is no listed client still reports its own addresses.
    const own = valuesAt(system[0] ?? {}, 'ip_addrs').find(
      (address) => isHosted && overlap(addressesOf(address), PRIVATE_ADDRESSES),
    );
    const remoteAddress = seen.remoteAddress ?? own;
    return { ...seen, remoteAddress, place: remoteAddress ? 'inside' : 'gateway' };
  }
  // A gateway that is the console may answer at a public or forwarded address.
  if (!isHosted) return { ...seen, place: 'gateway' };
  const isInside = networks.some((lan) => isLan(lan) && routesAny(lan, [seen.remoteAddress]));
  return { ...seen, place: isInside ? 'inside' : 'outside' };
}
