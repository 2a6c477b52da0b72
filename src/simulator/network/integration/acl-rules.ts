import { sortBy } from 'es-toolkit/array';
import { itemsIn } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import type { SiteRoute } from '../site-routes.js';
import type { Site } from '../site.js';
import { page } from './page.js';
import { integrationId, InvalidBody } from './view.js';

const ordered = (site: Site): Row[] => sortBy(site.rows('acl-rules'), ['acl_index']);
const showOrder = (site: Site): Row => ({ orderedAclRuleIds: ordered(site).map(integrationId) });

/** The rules without their filters, and their order. */
export const aclRoutes: SiteRoute[] = [
  [
    'GET',
    'acl-rules',
    (site, request) =>
      page(request, ordered(site), (rule) => ({
        id: integrationId(rule),
        type: rule.type,
        name: rule.name,
        enabled: rule.enabled,
        action: rule.action,
        index: rule.acl_index,
        metadata: { origin: 'USER_DEFINED' },
      })),
  ],
  ['GET', 'acl-rules/ordering', showOrder],
  [
    'PUT',
    'acl-rules/ordering',
    (site, { body }) => {
      const [ids, rules] = [itemsIn(body.orderedAclRuleIds), site.rows('acl-rules')];
      if (ids.length !== rules.length || !rules.every((rule) => ids.includes(rule.external_id))) {
        throw new InvalidBody('The order must name each rule once');
      }
      for (const rule of rules) rule.acl_index = ids.indexOf(rule.external_id);
      return showOrder(site);
    },
  ],
];
