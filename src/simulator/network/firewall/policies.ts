import { sortBy, xor } from 'es-toolkit/array';
import { type Fields, fieldsIn, itemsIn, textOf } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { fillIn } from '../defaults.js';
import { RuleRefusal } from '../replies.js';
import type { Site } from '../site.js';

/** Where the user's two sections start. The console's own policies lie between them. */
const EARLY_INDEX = 10_000;
const LATE_INDEX = 40_000;

export const ANY_SIDE = {
  matching_target: 'ANY',
  port_matching_type: 'ANY',
  match_opposite_ports: false,
};
export const POLICY_DEFAULTS = {
  enabled: true,
  description: '',
  protocol: 'all',
  ip_version: 'BOTH',
  logging: false,
  connection_state_type: 'ALL',
  connection_states: [],
  create_allow_respond: false,
  match_ip_sec: false,
  match_opposite_protocol: false,
  icmp_typename: 'ANY',
  icmp_v6_typename: 'ANY',
  schedule: { mode: 'ALWAYS' },
};

export const RETURN_NOT_ALLOWED = 'FirewallPolicyCreateRespondTrafficPolicyNotAllowed';
export const INCOMPLETE_ORDER = 'ShouldIncludeFirewallPolicyInBatchUpdate';

export function zonePair({ source, destination }: Fields): string {
  return [source, destination].map((side) => textOf(fieldsIn(side).zone_id)).join();
}

/** The console picks the index: a policy goes last among those ahead of its own. */
export function normalisePolicy(next: Row, site: Site, before?: Fields): void {
  if (!next.schedule) throw new RuleRefusal('InvalidPayload');
  fillIn(next, POLICY_DEFAULTS);
  next.source = normaliseSide(next.source, 'Source', site);
  next.destination = normaliseSide(next.destination, 'Destination', site);
  if (next.create_allow_respond && !mayAllowReturn(next, site)) {
    throw new RuleRefusal(RETURN_NOT_ALLOWED);
  }
  next.predefined = false;
  const [early] = sectionsOf(site, zonePair(next));
  const stays = before && zonePair(before) === zonePair(next);
  next.index = stays ? before.index : Number(early.at(-1)?.index ?? EARLY_INDEX - 1) + 1;
}

function normaliseSide(given: unknown, name: string, site: Site): Row {
  const side: Row = { ...ANY_SIDE, ...fieldsIn(given) };
  if (!site.find('firewall/zone', side.zone_id)) throw new RuleRefusal('IdInvalid');
  if (side.port_matching_type === 'SPECIFIC' && typeof side.port !== 'string') {
    throw new RuleRefusal('InvalidValue');
  }
  if (side.matching_target === 'IP' && !side.matching_target_type) {
    throw new RuleRefusal(`MissingFirewallPolicy${name}MatchingTargetType`);
  }
  const listsAddresses = side.matching_target === 'IP' && side.matching_target_type === 'SPECIFIC';
  if (listsAddresses && itemsIn(side.ips).length === 0) {
    throw new RuleRefusal(`EmptyFirewall${name}Ips`);
  }
  return side;
}

function mayAllowReturn(policy: Fields, site: Site): boolean {
  const keys = zonePair(policy)
    .split(',')
    .map((id) => site.find('firewall/zone', id)?.zone_key);
  const onlyReplies =
    policy.connection_state_type === 'RESPOND_ONLY' ||
    xor(itemsIn(policy.connection_states), ['ESTABLISHED', 'RELATED']).length === 0;
  return (
    policy.action === 'ALLOW' &&
    !textOf(policy.protocol).startsWith('icmp') &&
    !keys.includes('external') &&
    !keys.includes('gateway') &&
    !onlyReplies
  );
}

/** A zone pair's stored policies in order: those ahead of the console's own, and those behind. */
export function sectionsOf(site: Site, pair: string): [Row[], Row[]] {
  const policies = site.rows('firewall-policies').filter((row) => zonePair(row) === pair);
  const isLate = (row: Row): boolean => Number(row.index) >= LATE_INDEX;
  const ordered = sortBy(policies, ['index']);
  return [ordered.filter((row) => !isLate(row)), ordered.filter(isLate)];
}

/** Numbers a pair's policies anew. The two lists must name each of them once. */
export function reorderPolicies(
  site: Site,
  pair: string,
  [early, late]: readonly [unknown[], unknown[]],
  idOf: (row: Row) => unknown,
): Row[] {
  const policies = sectionsOf(site, pair).flat();
  const indexes = new Map([
    ...early.map((id, place) => [id, EARLY_INDEX + place] as const),
    ...late.map((id, place) => [id, LATE_INDEX + place] as const),
  ]);
  const isNamed = (row: Row): boolean => idOf(row) !== null && indexes.has(idOf(row));
  if (early.length + late.length !== policies.length || !policies.every(isNamed)) {
    throw new RuleRefusal(INCOMPLETE_ORDER);
  }
  for (const row of policies) row.index = indexes.get(idOf(row));
  return policies;
}

/** Takes the site's policies for ones that were made from legacy rules. */
export function markMigrated(site: Site): void {
  site.rows('migrated-policy').push(...site.rows('firewall-policies').map(({ _id }) => ({ _id })));
}

export function isMigrated(policy: Fields, site: Site): boolean {
  return site.find('migrated-policy', policy._id) !== undefined;
}
