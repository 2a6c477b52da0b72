import { sortBy } from 'es-toolkit/array';
import { type Fields, numberOf, textOf } from '../../../../index.js';
import { type Collection, type SiteWriter, valuesAt } from '../../core/index.js';
import { officialZones, zones } from '../zones/zones.js';
import { moveTo, placing, readOrder, type ZonePair } from './policy-order.js';

/** The console numbers its own policies from here, between the two sections of the user's. */
const FIRST_PREDEFINED_INDEX = 30_000;

export function zoneIdsOf(policy: Fields): string[] {
  return ['source', 'destination'].map((side) => valuesAt(policy, `${side}.zone_id`).join());
}

export function sectionOf(policy: Fields): string {
  const isLate = (numberOf(policy.index) ?? 0) > FIRST_PREDEFINED_INDEX;
  return isLate ? 'afterSystemDefined' : 'beforeSystemDefined';
}

export function inOrder(policies: readonly Fields[]): Fields[] {
  return sortBy(policies, [(policy) => numberOf(policy.index) ?? Infinity]);
}

/** As `keepingOrder`, for the v2 view. Only the Integration API can move a policy. */
export function keepingPrivateOrder(records: Collection): Collection {
  const idsInPair = (all: Fields[], policy: Fields): string[] => {
    const pair = zoneIdsOf(policy).join();
    const rivals = all.filter((other) => !other.predefined && zoneIdsOf(other).join() === pair);
    return inOrder(rivals).map(({ _id }) => textOf(_id));
  };
  return {
    ...records,
    async placeOf(site, policy) {
      const ids = idsInPair(await records.list(site), policy);
      const followers = ids.slice(ids.indexOf(textOf(policy._id)) + 1);
      return { section: sectionOf(policy), followers };
    },
    create: placing(records, async (site, policy, id, place) => {
      const ids = idsInPair(await records.list(site), policy);
      const followers = valuesAt(place, 'followers').filter((other) => ids.includes(other));
      const goesLast = followers.length === 0 && place.section === 'beforeSystemDefined';
      if (goesLast || !(await site.offers('firewall/zones'))) return;

      // The two APIs give a policy different ids, but hold a zone pair's policies in one order.
      const pair = await officialPair(site, policy);
      const official = Object.values(await readOrder(site, pair)).flat();
      if (official.length !== ids.length) throw new Error('the two APIs list different policies');
      const twinOf = (own: string): string => official[ids.indexOf(own)] ?? '';
      await moveTo(site, pair, twinOf(id), { ...place, followers: followers.map(twinOf) });
    }),
  };
}

async function officialPair(site: SiteWriter, policy: Fields): Promise<ZonePair> {
  const [own, official] = await Promise.all([zones.at.list(site), officialZones.at.list(site)]);
  const [source = '', destination = ''] = zoneIdsOf(policy).map((id) => {
    const zone = own.find(({ _id }) => _id === id);
    return textOf(zone?.external_id ?? official.find(({ name }) => name === zone?.name)?.id);
  });
  return { sourceFirewallZoneId: source, destinationFirewallZoneId: destination };
}
