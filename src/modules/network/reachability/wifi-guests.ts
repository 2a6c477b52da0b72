import { flowsOverlap } from '../model/flows.js';
import { type Endpoint, intersection, type Ranges, union } from '../model/index.js';
import { type Part, partsOf, type Question } from './parts.js';
import type { SiteView } from './site/site-view.js';

interface WifiGuests<Asked> {
  /** The same question, asked for the guests on Wi-Fi. */
  readonly question: Asked;
  readonly parts: readonly Part[];
  /** The addresses at which access points stop what a guest on a cable gets through. */
  readonly stopped: Ranges;
}

/**
 * A network's hosts count as wired, but most guests are on Wi-Fi, where access points filter too.
 * Undefined if no guest Wi-Fi leads into the source.
 */
export function wifiGuestsOf<Asked extends Question>(
  view: SiteView,
  asked: Asked,
  wired: readonly Part[],
): WifiGuests<Asked> | undefined {
  const endpoints = asked.from.endpoints.map((hosts) => onGuestWifi(view, hosts));
  if (endpoints.every((hosts, place) => hosts === asked.from.endpoints[place])) return undefined;
  const question = { ...asked, from: { ...asked.from, endpoints } };
  const parts = partsOf(view.model, question);
  const passing = wired.filter(({ verdict }) => verdict !== 'blocked');
  const stopped = union(
    parts
      .filter(({ verdict, decidedBy }) => verdict === 'blocked' && decidedBy?.type === 'wlan')
      .flatMap(({ flows }) =>
        passing
          .filter((part) => flowsOverlap(part.flows, flows))
          .map((part) => intersection(part.flows.destination, flows.destination)),
      ),
  );
  return { question, parts, stopped };
}

function onGuestWifi({ model, records }: SiteView, hosts: Endpoint): Endpoint {
  const { network } = hosts;
  if (!network || hosts.wlan || hosts.macs) return hosts;
  const wlan = model.wlans.find(
    ({ id, networks, isGuest }) =>
      (isGuest || network.kind === 'guest') &&
      networks.some((each) => each.id === network.id) &&
      records.wlans?.find(({ _id }) => _id === id)?.enabled !== false,
  );
  return wlan ? { ...hosts, wlan } : hosts;
}
