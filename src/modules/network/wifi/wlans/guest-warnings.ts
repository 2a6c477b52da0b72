import type { Fields } from '../../../../index.js';
import { hasId, type Site } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';

/** A WLAN takes neither guest setting from the network that it is put on. */
export async function guestWarnings(site: Site, wlan: Fields): Promise<string[]> {
  const isOnGuestNetwork = (await site.list(networks)).some(
    (network) => network.purpose === 'guest' && hasId(networks, network, wlan.networkconf_id),
  );
  if (!isOnGuestNetwork) return [];
  return [
    !wlan.is_guest && 'This WLAN is on a guest network, but is_guest is off.',
    !wlan.l2_isolation &&
      "Client isolation is off, so guests can reach each other's devices. Set l2_isolation with update_wlan.",
  ].filter((warning) => warning !== false);
}
