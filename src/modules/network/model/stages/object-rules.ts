import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import type { SiteModel } from '../site-model.js';

/** An object policy acts through what the console lists for it. Until it does, these stand in. */
export const unlistedObjects = memoizeWeakly((site: SiteModel): SiteModel['objects'] => {
  const { policies, acls } = site.objects;
  if (policies.length + acls.length === 0) return site.objects;
  const listed = new Set([...site.policies, ...site.macAcls].map(({ origin }) => origin));
  return {
    policies: policies.filter(({ id }) => !listed.has(id)),
    acls: acls.filter(({ id }) => !listed.has(id)),
  };
});
