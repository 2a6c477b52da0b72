import { type Fields, isFields, itemsIn, recordsIn } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { rejectFirst } from '../refusals.js';
import type { Site } from '../site.js';

const FIRST_QOS_INDEX = 10_000;
const DESTINATION_LISTS = ['domains', 'ip_addresses', 'ip_ranges', 'regions'];

const isEmpty = (list: unknown): boolean => itemsIn(list).length === 0;

export function normaliseQosRule(next: Row, site: Site, before?: Fields): void {
  rejectFirst({ Invalid: before && next.index === undefined });
  const taken = site.rows('qos-rules').map(({ index }) => Number(index));
  next.index ??= Math.max(FIRST_QOS_INDEX - 1, ...taken) + 1;
}

/** Measured on traffic routes. Rules have the same fields, and are taken to be checked alike. */
export function checkTrafficMatch(next: Row): void {
  const addresses = [...recordsIn(next.ip_addresses), ...recordsIn(next.ip_ranges)];
  rejectFirst({
    InvalidObject:
      DESTINATION_LISTS.some((list) => !Array.isArray(next[list])) ||
      addresses.some(({ ip_version }) => !ip_version),
    MissingDomain: next.matching_target === 'DOMAIN' && isEmpty(next.domains),
  });
}

export function checkContentFilter(next: Row): void {
  rejectFirst({
    Invalid: isEmpty(next.categories) || (isEmpty(next.network_ids) && isEmpty(next.client_macs)),
  });
}

/** A target is a bare MAC or id on early releases, and `{type, value}` on later ones. */
export function hasTypedTargets(site: Site): boolean {
  return site.isAtLeast('10.3');
}

export function checkObjectPolicy(next: Row, site: Site): void {
  rejectFirst({
    Invalid: itemsIn(next.targets).some((target) => isFields(target) !== hasTypedTargets(site)),
  });
}
