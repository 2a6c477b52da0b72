import { addressesAt, type BeforeAndAfter, type Place } from '../../model/difference/places.js';
import type { Difference } from '../../model/difference/difference.js';
import {
  ANY_FLOW,
  builtIn,
  inVersion,
  IPV4,
  type Network,
  type Outcome,
  sectionOf,
  TCP_AND_UDP,
} from '../../model/index.js';
import { networkRecord, type SiteView } from '../site/site-view.js';

export const UPNP = builtIn('UPnP', 'allow', { doubt: 'it lets clients open ports by themselves' });

/** The model holds only the mappings that exist, so this adds those that a change makes possible. */
export function upnpOpenings(
  { before, after }: BeforeAndAfter<SiteView>,
  sources: readonly Place[],
  targets: readonly Place[],
): Difference[] {
  const internet = sources.filter(({ kind }) => kind === 'internet');
  const [from] = internet.flatMap((place) => place.after);
  if (!from || !after.model.hasUpnp) return [];
  const [was, is] = [mappable(before, before), mappable(after, before)];
  const source = addressesAt(internet.flatMap((place) => place.after));
  return targets.flatMap((target) =>
    target.after.flatMap((to): Difference[] => {
      const id = to.isGateway ? undefined : to.network?.id;
      if (!id || was.has(id) || !is.has(id)) return [];
      const all = { ...ANY_FLOW, protocol: TCP_AND_UDP, source, destination: to.addresses };
      const flows = inVersion(all, IPV4);
      if (!flows) return [];
      const ways = { request: [], reply: [], assumptions: [] };
      const now: Outcome = { from, to, flows, verdict: 'unknown', doubts: [UPNP], ...ways };
      return [{ flows, now, from: internet, to: [target], isAtTimes: false }];
    }),
  );
}

/** The ids of the networks to whose hosts a client can have a port forwarded. */
function mappable(view: SiteView, present: SiteView): Set<string> {
  const lans = view.model.networks.filter(({ kind }) => kind === 'lan' || kind === 'guest');
  // A console makes a network without UPnP. Of one that it lists without the switch, that is unsure.
  const mayAsk = (network: Network): boolean =>
    !!(networkRecord(view, network).upnp_lan_enabled ?? networkRecord(present, network)._id);
  const asking = view.model.hasUpnp ? lans.filter(mayAsk) : [];
  // Only secure mode keeps a client to its own address.
  const isOpen = sectionOf(view.records.settings ?? [], 'usg').upnp_secure_mode === false;
  return new Set((isOpen && asking.length > 0 ? lans : asking).map(({ id }) => id));
}
