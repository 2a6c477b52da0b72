import type { SiteRoute } from '../site-routes.js';
import { byId } from './view.js';

/** Each type of resource that is counted, with its table and the field that names a network. */
const USES = [
  ['WIFI', 'wlanconf', 'networkconf_id'],
  ['NAT_RULE', 'nat', 'in_interface'],
] as const;

export const referenceRoute: SiteRoute = [
  'GET',
  'networks/:id/references',
  (site, request) => {
    const id = byId(site.rows('networkconf'), request)._id;
    const counts = USES.map(([resourceType, table, field]) => ({
      resourceType,
      referenceCount: site.rows(table).filter((row) => row[field] === id).length,
    }));
    return { referenceResources: counts.filter(({ referenceCount }) => referenceCount > 0) };
  },
];
