import { sortBy } from 'es-toolkit/array';
import { itemsIn, valueAt } from '../../../common/json.js';
import type { Row, SimulatedRequest } from '../../simulated-app.js';
import { zonePair } from '../firewall.js';
import type { SiteRoute } from '../site-routes.js';
import type { Site } from '../site.js';
import { integrationId, InvalidBody } from './view.js';

const PATH = 'firewall/policies/ordering';
/** Where each section's indexes start. The console's own policies lie between the two. */
const FIRST_INDEX = { beforeSystemDefined: 10_000, afterSystemDefined: 40_000 };

function policiesOfPair(site: Site, { query }: SimulatedRequest): Row[] {
  const zones = ['sourceFirewallZoneId', 'destinationFirewallZoneId'].map((name) => {
    const zone = site.rows('firewall/zone').find((row) => integrationId(row) === query.get(name));
    if (!zone) throw new InvalidBody(`${name} must name a zone`);
    return zone._id;
  });
  const policies = site.rows('firewall-policies').filter((row) => zonePair(row) === zones.join());
  return sortBy(policies, ['index']);
}

function show(site: Site, request: SimulatedRequest): Row {
  const policies = policiesOfPair(site, request);
  const isLate = (row: Row): boolean => Number(row.index) >= FIRST_INDEX.afterSystemDefined;
  return {
    orderedFirewallPolicyIds: {
      beforeSystemDefined: policies.filter((row) => !isLate(row)).map(integrationId),
      afterSystemDefined: policies.filter(isLate).map(integrationId),
    },
  };
}

function reorder(site: Site, request: SimulatedRequest): Row {
  const policies = policiesOfPair(site, request);
  const indexes = Object.entries(FIRST_INDEX).flatMap(([section, first]) =>
    itemsIn(valueAt(request.body, `orderedFirewallPolicyIds.${section}`)).map(
      (id, place) => [id, first + place] as const,
    ),
  );
  const indexOf = new Map(indexes);
  if (
    indexes.length !== policies.length ||
    !policies.every((row) => indexOf.has(integrationId(row)))
  ) {
    throw new InvalidBody('The order must name each user-defined policy of the zone pair once');
  }
  for (const row of policies) row.index = indexOf.get(integrationId(row));
  return show(site, request);
}

export const policyOrderRoutes: SiteRoute[] = [
  ['GET', PATH, show],
  ['PUT', PATH, reorder],
];
