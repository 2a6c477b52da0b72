import { type Fields, recordPath, textOf } from '../../../../index.js';
import { holdsList, isPlaceholder, noteHeldList, oncePerChange } from '../../../../internal.js';
import { type Collection, type SiteApi, type SiteWriter, v2 } from '../../core/index.js';
import { pairIdOf, policiesOfPair, type PolicyOrder, sectionOf } from './evaluation-order.js';
import { policyWithId } from './integration-policies.js';

const PATH = 'firewall-policies';
const records = v2(PATH);

/** With more policies than this, the list costs a step more than a further round trip does. */
const LONG_LIST = 500;

function list(site: SiteApi): Promise<Fields[]> {
  noteHeldList(site.unifi, PATH);
  return records.list(site);
}

/**
 * Spares each step of a long change the whole list. Not every release is known to have this route, so
 * once it fails the list answers for the rest of the change. Through the cloud it would double the reads.
 */
async function readAlone(site: SiteApi, id: string): Promise<Fields | undefined> {
  const { unifi } = site;
  if (unifi.controller.viaCloud || isPlaceholder(id)) return undefined;
  const route = await oncePerChange(unifi, 'policy route', async () => ({
    isUsed: (await list(site)).length > LONG_LIST,
  }));
  if (!route.isUsed || holdsList(unifi, PATH)) return undefined;
  const policy = await site.record('v2', recordPath(PATH, id)).catch(() => undefined);
  if (policy?._id === id) return policy;
  route.isUsed = false;
  return undefined;
}

/** Only v2 takes a login, serves every release with zones, and has an id for a migrated policy. */
export const policyStore: Collection = {
  ...records,
  // The console refuses a policy without a schedule, and a backup may leave that out.
  create: (site, fields) => records.create(site, { schedule: { mode: 'ALWAYS' }, ...fields }),
  list,
  async read(site, id, step) {
    // Only the list shows that a policy is gone.
    const own = step && step.action !== 'delete' && (await readAlone(site, id));
    return own || policyWithId(site, await list(site), id);
  },
  async placeOf(site, policy) {
    const ids = policiesOfPair(await list(site), pairIdOf(policy))
      .filter((other) => sectionOf(other) === sectionOf(policy))
      .map(({ _id }) => textOf(_id));
    return {
      section: sectionOf(policy),
      followers: ids.slice(ids.indexOf(textOf(policy._id)) + 1),
    };
  },
};

/** The order must name each user-made policy of the pair. */
export function writeOrder(site: SiteWriter, pairId: string, order: PolicyOrder): Promise<Fields> {
  const [source_zone_id, destination_zone_id] = pairId.split('/');
  return site.send('v2', 'PUT', `${PATH}/batch-reorder`, {
    source_zone_id,
    destination_zone_id,
    before_predefined_ids: order.beforeSystemDefined,
    after_predefined_ids: order.afterSystemDefined,
  });
}
