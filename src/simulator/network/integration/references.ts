import { Rejection } from '../replies.js';
import type { SiteRoute } from '../site-routes.js';

/** Each type of resource that is counted, with its table and the field that names a network. */
const USES = [
  ['WIFI', 'wlanconf', 'networkconf_id'],
  ['NAT_RULE', 'nat', 'in_interface'],
] as const;

export const referenceRoute: SiteRoute = [
  'GET',
  'networks/:id/references',
  (site, { params }) => {
    const id = site.find('networkconf', params.id, 'external_id')?._id;
    if (!id) throw new Rejection('api.request.not-found', 404);
    const counts = USES.map(([resourceType, table, field]) => ({
      resourceType,
      referenceCount: site.rows(table).filter((row) => row[field] === id).length,
    }));
    return { referenceResources: counts.filter(({ referenceCount }) => referenceCount > 0) };
  },
];
