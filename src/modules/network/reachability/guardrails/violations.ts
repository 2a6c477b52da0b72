import { sortBy, uniqBy } from 'es-toolkit/array';
import { atOnce } from '../../../../internal.js';
import { directionOf, isOpening } from '../../model/difference/direction.js';
import { without } from '../../model/difference/outcomes.js';
import { addressesAt, type Place, placesFrom } from '../../model/difference/places.js';
import { type Difference, SiteDifference } from '../../model/difference/difference.js';
import {
  ANY_ADDRESS,
  ANY_FLOW,
  EPHEMERAL_PORTS,
  type Flows,
  isSingle,
  overlap,
  type Ranges,
  split,
  union,
} from '../../model/index.js';
import type { End } from '../ends.js';
import type { Hosts, Views } from '../impact/places.js';
import { upnpOpenings } from '../impact/upnp.js';
import { maySee, type SiteView } from '../site/site-view.js';
import { meaningOf } from './names.js';
import type { Connections, Guardrail } from './parse-guardrails.js';

/** The connections that go against a guardrail on a site as it is, the sure ones first. */
export function violationsOf(guardrail: Guardrail, view: SiteView): Difference[] {
  const difference = new SiteDifference({ before: view.model, after: view.model });
  return newViolationsOf(guardrail, { after: view }, difference);
}

type SomeViews = Partial<Views> & Pick<Views, 'after'>;

/** The connections that go against a guardrail after a change, and did not or less surely before. */
export function newViolationsOf(
  guardrail: Guardrail,
  views: SomeViews,
  difference: SiteDifference,
): Difference[] {
  const { kind, service } = guardrail;
  // The gateway itself can reach everything, so as a source it counts only if it is named.
  const namesGateway = guardrail.from.some(
    (name) => meaningOf(views.after, name).ends[0]?.kind === 'gateway',
  );
  const sources = placesOf(guardrail.from, views).filter(
    (place) => namesGateway || place.kind !== 'gateway',
  );
  const targets = placesOf(guardrail.to, views);
  const excepted = guardrail.except.flatMap((each) => exceptedBy(each, views.after));

  const isAgainst = (each: Difference): boolean => {
    const direction = directionOf(each);
    if (kind === 'never') return isOpening(direction);
    if (!overlap(each.flows.sourcePort, EPHEMERAL_PORTS)) return false;
    if (!each.was) return each.now?.verdict !== 'allowed';
    return !isOpening(direction) && (!!each.now || each.to.length === 0);
  };
  const { before, after } = views;
  const byUpnp =
    before && kind === 'never' ? upnpOpenings({ before, after }, sources, targets) : [];
  const direct = [
    ...atOnce(difference.between(sources, targets, service)).filter(isAgainst),
    ...byUpnp.flatMap((each) => {
      const flows = split(each.flows, { ...ANY_FLOW, ...service }).inside;
      return flows ? { ...each, flows } : [];
    }),
  ];
  const forwarded = sources
    .flatMap((place) => (place.kind === 'internet' ? atOnce(difference.forwarded(place)) : []))
    .filter(isAgainst);
  const covered = {
    ...ANY_FLOW,
    ...service,
    destination: addressesAt(targets.flatMap((place) => [...place.before, ...place.after])),
  };
  const found = [
    ...forwarded.flatMap((each) => forwardedWithin(each, covered, excepted, kind)),
    ...direct.flatMap((each) => without(each.flows, excepted).map((flows) => ({ ...each, flows }))),
  ];
  return sortBy(found, [({ now }) => Number(now?.verdict === 'unknown')]);
}

/** The part of a forward that a guardrail covers. For `never`, its outside port counts too. */
function forwardedWithin(
  forward: Difference,
  covered: Flows,
  excepted: Flows[],
  kind: Guardrail['kind'],
): Difference[] {
  const { flows, was, now } = forward;
  const { address = [], port } = (now ?? was)?.redirect?.rule.sendsTo ?? {};
  const sent = { ...flows, destination: address };
  const coveredOf = (all: Flows): Flows[] => {
    const { inside } = split(all, covered);
    return inside ? without(inside, excepted) : [];
  };
  // An exception for the port that it delivers to holds for any outside port.
  const delivered = without({ ...sent, destinationPort: port ?? flows.destinationPort }, excepted);
  const asSent = (each: Flows): Flows =>
    port ? { ...each, destinationPort: flows.destinationPort } : each;
  const found = delivered.flatMap(coveredOf).map(asSent);
  const byOutsidePort = kind === 'never' ? delivered.map(asSent).flatMap(coveredOf) : [];
  return (found.length > 0 ? found : byOutsidePort).map((each) => ({
    ...forward,
    flows: { ...each, destination: flows.destination },
  }));
}

function placesOf(names: readonly string[], { before, after }: SomeViews): Place[] {
  const places = names.flatMap((name) => {
    const earlier = before ? meaningOf(before, name).ends : [];
    return meaningOf(after, name).ends.flatMap((end): (Place | Hosts)[] => {
      const was = earlier.find(({ id }) => id === end.id);
      const endpoints = { before: was?.endpoints ?? [], after: end.endpoints };
      if (!isHostEnd(end)) return placesFrom(endpoints);
      const label = maySee(after, end.listTool) ? end.label : 'a host';
      return [{ id: end.id, kind: 'hosts', sort: 'client', label, ...endpoints }];
    });
  });
  // Two ranges may lie in one network, and a network in a zone that is named too.
  const distinct = uniqBy(
    places,
    (place) => `${place.id} ${addressesAt([...place.before, ...place.after]).join()}`,
  );
  return distinct.map((place, position) =>
    distinct.findIndex(({ id }) => id === place.id) === position
      ? place
      : { ...place, id: `${place.id}#${position}` },
  );
}

function isHostEnd({ kind, endpoints }: End): boolean {
  return ['client', 'device', 'ssid'].includes(kind) || endpoints.some(({ macs }) => macs?.length);
}

/** An exception goes by address, so one whose addresses are not sure excepts nothing. */
function exceptedBy({ from, to, service }: Connections, view: SiteView): Flows[] {
  const addressesOf = (names: readonly string[]): Ranges =>
    union(
      names.map((name) => {
        const [end] = meaningOf(view, name).ends;
        if (!end || exceptionProblem(view, name)) return [];
        if (end.kind === 'any') return ANY_ADDRESS;
        const addresses = addressesAt(end.endpoints);
        // The model gives a host all the IPv6 addresses of its network.
        return isHostEnd(end) ? addresses.filter((run) => isSingle([run])) : addresses;
      }),
    );
  const flows = {
    ...ANY_FLOW,
    ...service,
    source: addressesOf(from),
    destination: addressesOf(to),
  };
  return overlap(flows.source, ANY_ADDRESS) && overlap(flows.destination, ANY_ADDRESS)
    ? [flows]
    : [];
}

/** Why a name cannot stand in an exception. */
export function exceptionProblem(view: SiteView, name: string): string | undefined {
  const { ends, problem } = meaningOf(view, name);
  const [end] = ends;
  if (problem ?? !end) return problem;
  if (end?.kind === 'ssid')
    return `'${name}' is an SSID, which has no addresses of its own to except.`;
  const isUnplaced =
    end && isHostEnd(end) && !addressesAt(end.endpoints).some((run) => isSingle([run]));
  return isUnplaced ? `'${name}' has no known address. Reserve one.` : undefined;
}
