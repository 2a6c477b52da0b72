import { itemsIn, valueAt } from '../../../common/json.js';
import type { Row, SimulatedRequest } from '../../simulated-app.js';
import { reorderPolicies, sectionsOf } from '../firewall/policies.js';
import type { SiteRoute } from '../site-routes.js';
import type { Site } from '../site.js';
import { policyId } from './firewall.js';
import { integrationId, InvalidBody } from './view.js';

const PATH = 'firewall/policies/ordering';

function pairIn(site: Site, { query }: SimulatedRequest): string {
  const zones = ['sourceFirewallZoneId', 'destinationFirewallZoneId'].map((name) => {
    const zone = site.rows('firewall/zone').find((row) => integrationId(row) === query.get(name));
    if (!zone) throw new InvalidBody(`${name} must name a zone`);
    return zone._id;
  });
  return zones.join();
}

function show(site: Site, request: SimulatedRequest): Row {
  const [beforeSystemDefined, afterSystemDefined] = sectionsOf(site, pairIn(site, request)).map(
    (policies) => policies.map((policy) => policyId(policy, site)),
  );
  return { orderedFirewallPolicyIds: { beforeSystemDefined, afterSystemDefined } };
}

function reorder(site: Site, request: SimulatedRequest): Row {
  const idsIn = (section: string): unknown[] =>
    itemsIn(valueAt(request.body, `orderedFirewallPolicyIds.${section}`));
  const order = [idsIn('beforeSystemDefined'), idsIn('afterSystemDefined')] as const;
  reorderPolicies(site, pairIn(site, request), order, (policy) => policyId(policy, site));
  return show(site, request);
}

export const policyOrderRoutes: SiteRoute[] = [
  ['GET', PATH, show],
  ['PUT', PATH, reorder],
];
