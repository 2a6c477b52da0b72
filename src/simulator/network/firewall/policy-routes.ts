import { textOf } from '../../../common/json.js';
import { stored } from '../collection-routes.js';
import { isLan } from '../networks.js';
import { reorderPolicies } from './policies.js';
import { RuleRefusal } from '../replies.js';
import type { SiteRoute } from '../site-routes.js';

const CATEGORIES = ['ADVERTISEMENT', 'ADULT', 'GAMBLING', 'GAMING', 'MALWARE', 'PHISHING'];

/** The v2 routes that are not those of a plain collection. */
export const policyRoutes: SiteRoute[] = [
  [
    'PUT',
    'firewall-policies/batch-reorder',
    (site, { body }) => {
      const { before_predefined_ids: early = [], after_predefined_ids: late = [] } = body;
      if (!Array.isArray(early) || !Array.isArray(late)) throw new RuleRefusal('ServerError', 500);
      const pair = [body.source_zone_id, body.destination_zone_id].map(textOf).join();
      return reorderPolicies(site, pair, [early, late], (policy) => policy._id);
    },
  ],
  [
    'GET',
    'firewall-policies/:id',
    (site, request) => stored(site, 'firewall-policies', request, 404),
  ],
  ['GET', 'content-filtering/categories', () => CATEGORIES],
  [
    'GET',
    'routes',
    (site) => ({
      items: site
        .rows('networkconf')
        .filter((network) => isLan(network) && network.ip_subnet)
        .map((lan) => ({
          destination: textOf(lan.ip_subnet).replace('.1/', '.0/'),
          distance: 0,
          nexthops: [{ interface: lan._id, in_use: true }],
        })),
    }),
  ],
];
