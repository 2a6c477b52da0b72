import { compact } from 'es-toolkit/array';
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
  return afterPolicySteps(await policies.at.list(site), site.pending);
}

/** The order of a zone pair as the pending steps will leave it, as a record of `pairOrders`. */
export async function plannedOrder(site: Site, id: string): Promise<Fields> {
  return { id, ...orderFields(orderOfPair(await plannedPolicies(site), id)) };
}

export function isOfPolicy({ type }: Step): boolean {
  return [policies.type, pairOrders.type, PLACEMENT_TYPE].includes(type);
}

/** The same list if no step concerns a policy. */
export function afterPolicySteps(
  held: readonly Fields[],
  steps: readonly Step[],
): readonly Fields[] {
  let list = held;
  const edits: Step[] = [];
  for (const step of steps.filter(isOfPolicy)) {
    if (step.type === policies.type) edits.push(step);
    else list = afterMove(afterEdits(list, edits.splice(0)), step);
  }
  return afterEdits(list, edits);
}

/** In one pass, since a restore may write thousands of policies. */
function afterEdits(held: readonly Fields[], steps: readonly Step[]): readonly Fields[] {
  if (steps.length === 0) return held;
  const list: (Fields | undefined)[] = [...held];
  const ids = new Set<unknown>(steps.map(({ id }) => id));
  const places = new Map<unknown, number>();
  held.forEach(({ _id }, place) => ids.has(_id) && !places.has(_id) && places.set(_id, place));
  /** Known for as long as policies are only added. */
  let next: number | undefined;
  for (const step of steps) {
    const place = places.get(step.id) ?? list.length;
    const current = list[place];
    // The console puts a policy that is new to its pair of zones last in the first section.
    const index = joinsPair(current, step) ? (next ?? nextEarlyIndex(compact(list))) : undefined;
    const placed = index === undefined ? step : { ...step, after: { ...step.after, index } };
    const [policy] = applied(policies, current ? [current] : [], [placed]);
    list[place] = policy;
    if (policy) places.set(step.id, place);
    else places.delete(step.id);
    next = policy && !current && index !== undefined ? index + 1 : undefined;
  }
  return compact(list);
}

function joinsPair(current: Fields | undefined, { after }: Step): boolean {
  return !!after && (!current || pairIdOf(current) !== pairIdOf(patched(current, after)));
}

function nextEarlyIndex(held: readonly Fields[]): number {
  const early = held.filter(
    (policy) => !policy.predefined && sectionOf(policy) === 'beforeSystemDefined',
  );
  return nextIndex(early, 'index', FIRST_INDEXES.beforeSystemDefined);
}

function afterMove(held: readonly Fields[], step: Step): readonly Fields[] {
  if (step.type === pairOrders.type) return renumbered(held, orderIn(step.after ?? {}));
  const policy = held.find(({ _id }) => _id === step.id);
  return policy ? renumbered(held, orderAfterPlacement(held, policy, step.context)) : held;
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
