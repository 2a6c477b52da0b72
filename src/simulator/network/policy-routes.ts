import { textOf } from '../../common/json.js';
import { isLan } from './networks.js';
import type { SiteRoute } from './site-routes.js';

const CATEGORIES = ['ADVERTISEMENT', 'ADULT', 'GAMBLING', 'GAMING', 'MALWARE', 'PHISHING'];

/** The v2 routes that are not those of a plain collection. */
export const policyRoutes: SiteRoute[] = [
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
