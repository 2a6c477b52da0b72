import type { Fields, Step } from '../../../../index.js';
import { applied, nextIndex, patched, type Site } from '../../core/index.js';
import {
  FIRST_INDEXES,
  orderOfPair,
  pairIdOf,
  type PolicyOrder,
  sectionOf,
  SECTIONS,
} from './evaluation-order.js';
import { orderFields, orderIn, pairOrders } from './pair-orders.js';
import { orderAfterPlacement, PLACEMENT_TYPE } from './placement.js';
import { policies } from './policies.js';

/** The policies as the pending steps will leave them, each with the index that it will have. */
export async function plannedPolicies(site: Site): Promise<readonly Fields[]> {
  return site.pending.reduce<readonly Fields[]>(afterPolicyStep, await policies.at.list(site));
}

/** The order of a zone pair as the pending steps will leave it, as a record of `pairOrders`. */
export async function plannedOrder(site: Site, id: string): Promise<Fields> {
  return { id, ...orderFields(orderOfPair(await plannedPolicies(site), id)) };
}

/** The same list for a step that concerns no policy. */
export function afterPolicyStep(held: readonly Fields[], step: Step): readonly Fields[] {
  switch (step.type) {
    case policies.type:
      return applied(policies, held, [withIndex(held, step)]);
    case pairOrders.type:
      return renumbered(held, orderIn(step.after ?? {}));
    case PLACEMENT_TYPE: {
      const policy = held.find(({ _id }) => _id === step.id);
      return policy ? renumbered(held, orderAfterPlacement(held, policy, step.context)) : held;
    }
    default:
      return held;
  }
}

/** The console puts a policy that is new to its pair of zones last in the first section. */
function withIndex(held: readonly Fields[], step: Step): Step {
  const current = held.find(({ _id }) => _id === step.id);
  if (!step.after || (current && pairIdOf(current) === pairIdOf(patched(current, step.after)))) {
    return step;
  }
  const early = held.filter(
    (policy) => !policy.predefined && sectionOf(policy) === 'beforeSystemDefined',
  );
  const index = nextIndex(early, 'index', FIRST_INDEXES.beforeSystemDefined);
  return { ...step, after: { ...step.after, index } };
}

function renumbered(held: readonly Fields[], order: PolicyOrder): Fields[] {
  const indexes = new Map<unknown, number>(
    SECTIONS.flatMap((section) =>
      order[section].map((id, place) => [id, FIRST_INDEXES[section] + place] as const),
    ),
  );
  return held.map((policy) => {
    const index = indexes.get(policy._id) ?? policy.index;
    return index === policy.index ? policy : { ...policy, index };
  });
}
