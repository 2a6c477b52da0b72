import { mapValues } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { ConsoleError, type Fields, fieldsIn, messageOf } from '../../../../index.js';
import {
  type Collection,
  ifOffered,
  type SiteApi,
  type SiteWriter,
  valuesAt,
} from '../../core/index.js';

const PATH = 'firewall/policies/ordering';
export const SECTIONS = ['beforeSystemDefined', 'afterSystemDefined'] as const;

/** The ids of one zone pair's user-made policies, on either side of the console's own. */
export type PolicyOrder = Readonly<Record<(typeof SECTIONS)[number], readonly string[]>>;
export type ZonePair = Readonly<
  Record<'sourceFirewallZoneId' | 'destinationFirewallZoneId', string | undefined>
>;

export function zonePairOf(policy: Fields): ZonePair {
  const [sourceFirewallZoneId] = valuesAt(policy, 'source.zoneId');
  const [destinationFirewallZoneId] = valuesAt(policy, 'destination.zoneId');
  return { sourceFirewallZoneId, destinationFirewallZoneId };
}

export async function readOrder(site: SiteApi, pair: ZonePair): Promise<PolicyOrder> {
  const reply = await site.read('integration', PATH, { query: pair });
  const idsIn = (section: string): string[] =>
    valuesAt(fieldsIn(reply), `orderedFirewallPolicyIds.${section}`);
  return {
    beforeSystemDefined: idsIn('beforeSystemDefined'),
    afterSystemDefined: idsIn('afterSystemDefined'),
  };
}

export function writeOrder(site: SiteWriter, pair: ZonePair, order: PolicyOrder): Promise<Fields> {
  return site.send(
    'integration',
    'PUT',
    PATH,
    { orderedFirewallPolicyIds: order },
    { query: pair },
  );
}

/** The first match wins and a new policy goes last, so a deleted one must return to its place. */
export function keepingOrder(records: Collection): Collection {
  return {
    ...records,
    async placeOf(site, policy) {
      const order = await ifOffered(readOrder(site, zonePairOf(policy)));
      const section = SECTIONS.find((name) => order?.[name].some((id) => id === policy.id));
      const ids = (section && order?.[section]) ?? [];
      return (
        section && { section, followers: ids.slice(ids.findIndex((id) => id === policy.id) + 1) }
      );
    },
    create: placing(records, (site, fields, id, place) =>
      moveTo(site, zonePairOf(fields), id, place),
    ),
  };
}

/** A create that then moves the policy to its place, and takes it away again if it cannot. */
export function placing(
  records: Collection,
  move: (site: SiteWriter, fields: Fields, id: string, place: Fields) => Promise<void>,
): Collection['create'] {
  return async (site, fields, place) => {
    const id = await records.create(site, fields);
    if (!place || !id) return id;
    await move(site, fields, id, place).catch(async (error: unknown) => {
      await records.remove(site, { [records.ids[0]]: id });
      throw new ConsoleError(`The policy could not be put in its place: ${messageOf(error)}`);
    });
    return id;
  };
}

export async function moveTo(
  site: SiteWriter,
  pair: ZonePair,
  id: string,
  place: Fields,
): Promise<void> {
  const current = await readOrder(site, pair);
  const followers = valuesAt(place, 'followers');
  const order = mapValues(current, (held, section) => {
    const ids = held.filter((other) => other !== id);
    const next = ids.findIndex((other) => followers.includes(other));
    return section === place.section ? ids.toSpliced(next === -1 ? ids.length : next, 0, id) : ids;
  });
  if (!isEqual(order, current)) await writeOrder(site, pair, order);
}
