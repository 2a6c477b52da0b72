import { type Change, type Fields, fieldsIn, textOf } from '../../../../index.js';
import { patched, refuse, type Site, valuesAt, withAdjusted } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { firewallGroups } from '../groups/firewall-groups.js';
import type { OrderedRules } from '../order/ordered-rules.js';
import { planNewRule, planRuleEdit } from '../order/plan-rule.js';
import { completeSchedule } from '../schedule.js';
import { zoneHolding } from '../zones/zone-lookup.js';
import { zones } from '../zones/zones.js';
import {
  pairIdOf,
  policiesOfPair,
  sectionOf,
  type Side,
  SIDES,
  zoneIdsOf,
} from './evaluation-order.js';
import { aheadOf, withPlacement } from './placement.js';
import { plannedPolicies } from './planned-policies.js';
import { policies } from './policies.js';
import { leavesOutIpv6 } from './policy-shape.js';

export const orderedPolicies: OrderedRules = {
  resource: policies,
  mover: 'position or reorder_firewall_policies',
  async records(site, rules) {
    const [all, allZones, groups] = await Promise.all([
      plannedPolicies(site),
      site.list(zones),
      site.list(firewallGroups),
    ]);
    // Replies pass the pair in the other direction.
    const pairs = new Set(
      rules.flatMap((rule) => [pairIdOf(rule), zoneIdsOf(rule).reverse().join('/')]),
    );
    return { zones: allZones, groups, policies: all.filter((each) => pairs.has(pairIdOf(each))) };
  },
  peers: async (site, policy) =>
    policiesOfPair(await plannedPolicies(site), pairIdOf(policy)).filter(
      (other) => sectionOf(other) === 'beforeSystemDefined',
    ),
  insert: async (_, made, { peers, at }) =>
    at < peers.length ? withPlacement({ ...made, context: aheadOf(peers.slice(at)) }) : [made],
  newOnly: { connection_states: ['NEW', 'INVALID'] },
};

export async function planNewPolicy(
  site: Site,
  fields: Fields,
  position?: string,
): ReturnType<typeof planNewRule> {
  const { after } = await site.createStep(policies, fields);
  await refuseOutsiders(site, after ?? {}, SIDES);
  const hasStates = valuesAt(fields, 'connection_states').length > 0;
  return planNewRule(site, orderedPolicies, fields, { position, hasStates });
}

export async function planPolicyUpdate(
  site: Site,
  current: Fields,
  asked: Fields,
): Promise<Change> {
  const patch = withAdjusted(asked, current, { schedule: mergedSchedule });
  const { after } = await site.updateStep(policies, current, patch);
  const edited = patched(current, after ?? {});
  await refuseOutsiders(
    site,
    edited,
    SIDES.filter((side) => after?.[side]),
  );
  // An allow is for IPv4 unless asked otherwise, which is too little once it becomes a block.
  const widens = allows(current) && !allows(edited) && !patch.ip_version && leavesOutIpv6(edited);
  // A policy that gets another zone loses its place, so the step keeps that for its undo.
  const moves = pairIdOf(edited) !== pairIdOf(current);
  const context = moves ? await policies.at.placeOf?.(site, current) : undefined;
  const whole = widens ? { ...patch, ip_version: 'BOTH' } : patch;
  return planRuleEdit(site, orderedPolicies, current, whole, { diff: true, context });
}

/** One network of another zone is refused, even beside others that the policy would match. */
async function refuseOutsiders(site: Site, policy: Fields, sides: readonly Side[]): Promise<void> {
  if (policy.enabled === false) return;
  for (const name of sides) {
    const side = fieldsIn(policy[name]);
    if (side.matching_target !== 'NETWORK' || side.match_opposite_networks) continue;
    const all = await site.list(zones);
    const zone = await site.get(zones, textOf(side.zone_id));
    for (const id of valuesAt(side, 'network_ids')) {
      const network = await site.get(networks, id);
      const home = zoneHolding(all, network);
      if (!home || home._id === zone._id) continue;
      refuse(
        `Network '${textOf(network.name)}' is in zone ${textOf(home.name)}, so a policy with the ${name} zone ${textOf(zone.name)} would never match it.`,
      );
    }
  }
}

/** Not in `adjust`, since a restore must write a schedule as it was saved. */
function mergedSchedule(name: string, asked: Fields, stored: unknown): Fields {
  return { ...asked, ...completeSchedule(name, patched(fieldsIn(stored), asked), stored) };
}

function allows({ action }: Fields): boolean {
  return action === 'ALLOW';
}
