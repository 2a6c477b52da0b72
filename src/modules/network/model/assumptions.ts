import { PRIVATE_ADDRESSES } from './flows.js';
import type { Outcome } from './outcome.js';
import { difference, overlap } from './ranges.js';
import { isOutside, isSwitched, type SiteModel } from './site-model.js';

/** What an outcome takes for granted, besides that the hosts themselves let the traffic through. */
export function assumptionsOf(site: SiteModel, outcome: Outcome): string[] {
  const { from, to, verdict, flows, stopsReply, through, redirect, request } = outcome;
  const passes = verdict !== 'blocked';
  const isRouted = !isSwitched(from, to);
  const metMacs = (side: 'source' | 'destination'): boolean =>
    request.some(({ rule }) => rule[side].macs);
  const sentences = [
    !isRouted && 'Hosts of one network talk directly, so no firewall rule applies.',
    stopsReply &&
      !!from.network &&
      !!to.network &&
      !to.isGateway &&
      'The reply goes through the gateway. A host with a port in both networks can answer directly.',
    passes &&
      isOutside(from) &&
      !through &&
      !redirect &&
      !!to.network &&
      overlap(flows.destination, PRIVATE_ADDRESSES) &&
      "The sender can get packets for a private address to the gateway's WAN port, as the provider's network can.",
    !!redirect &&
      !!from.network &&
      'The rules for the translated address and port decide, as they do for traffic from outside.',
    ((!from.macs && metMacs('source')) || (!to.macs && metMacs('destination'))) &&
      'Clients that a rule names by MAC keep the addresses that they have now.',
    passes &&
      !isRouted &&
      !(from.macs && to.macs) &&
      site.ports.some(({ isIsolated }) => isIsolated) &&
      'The hosts are not on two isolated ports of one switch.',
    passes &&
      (from.network?.kind === 'guest' || from.network?.zone?.kind === 'hotspot') &&
      isOutside(to) &&
      'The guests have passed the portal, if there is one.',
    passes &&
      from.network?.kind === 'guest' &&
      !from.wlan &&
      !from.macs &&
      !to.isGateway &&
      overlap(flows.destination, difference(site.hotspot.restricted, site.hotspot.allowed)) &&
      "The guests are wired. Access points keep those on Wi-Fi from the hotspot's restricted addresses.",
    passes &&
      !!to.network &&
      request.some(({ rule }) => rule.isPredefined && rule.name === 'Allow Public DNS') &&
      "The console's allow of public DNS names no destination, so it lets guests reach private hosts too. No report confirms that.",
    !passes &&
      isOutside(from) &&
      site.hasUpnp &&
      'UPnP is on, and no client opens a further port with it.',
    ...(passes && isRouted ? site.inspections : []),
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}
