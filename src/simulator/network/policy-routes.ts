import { difference, union } from 'es-toolkit/array';
import { textOf } from '../../common/json.js';
import { itemsIn } from './integration/view.js';
import { isLan } from './networks.js';
import { Rejection } from './replies.js';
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
  [
    'PUT',
    'device-tags/:id',
    (site, { params, body }) => {
      const tag = site.find('device-tags', params.id);
      if (!tag) throw new Rejection('IdInvalid', 404);
      if ('_id' in body || 'member_device_macs' in body) throw new Rejection('Invalid');
      const members = union(itemsIn(tag.member_device_macs), itemsIn(body.device_mac_additions));
      const member_device_macs = difference(members, itemsIn(body.device_mac_removals));
      return Object.assign(tag, { name: body.name, member_device_macs });
    },
  ],
];
