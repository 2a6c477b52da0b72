import { findKey } from 'es-toolkit/object';
import { type Fields, type Step, textOf, ToolError } from '../../../index.js';
import {
  applied,
  hasId,
  ifOffered,
  listToolOf,
  locateServer,
  nextIndex,
  patched,
  type Resource,
  type ServerLocation,
  type Site,
  valuesAt,
} from '../core/index.js';
import { aclOrder } from '../firewall/acl/acl-order.js';
import { aclRules } from '../firewall/acl/acl-rules.js';
import { firewallGroups } from '../firewall/groups/firewall-groups.js';
import { asGroupFields, matchingLists } from '../firewall/groups/matching-lists.js';
import { natRules } from '../firewall/nat/nat-rules.js';
import {
  FIRST_INDEXES,
  pairIdOf,
  type PolicyOrder,
  sectionOf,
  SECTIONS,
} from '../firewall/policies/evaluation-order.js';
import { FORMER_POLICY_TYPE } from '../firewall/policies/former-steps.js';
import { inV2Form } from '../firewall/policies/integration-form.js';
import { policyWithId } from '../firewall/policies/integration-policies.js';
import { orderIn, pairOrders } from '../firewall/policies/pair-orders.js';
import { orderAfterPlacement, PLACEMENT_TYPE } from '../firewall/policies/placement.js';
import { policies } from '../firewall/policies/policies.js';
import { portForwards } from '../firewall/port-forwards/port-forwards.js';
import { firewallRules } from '../firewall/rules/rules.js';
import { zones } from '../firewall/zones/zones.js';
import type { Rule, SiteRecords } from '../model/index.js';
import { networks } from '../networks/vlans/networks.js';
import { wlans } from '../wifi/wlans/wlans.js';

// Reads the lists that the site model is made of, and works out how a plan would leave them.

const RESOURCES = {
  networks,
  wlans,
  groups: firewallGroups,
  zones,
  policies,
  legacyRules: firewallRules,
  natRules,
  forwards: portForwards,
  aclRules,
} satisfies Partial<Record<keyof SiteRecords, Resource>>;

interface SiteReading {
  readonly records: SiteRecords;
  readonly location: ServerLocation;
  /** The nouns of the lists that the console has and did not give. `records` lacks those. */
  readonly unread: readonly string[];
}

export async function readSiteRecords(site: Site): Promise<SiteReading> {
  const unread = new Set<string>();
  const tryTo = <T>(noun: string, read: Promise<T>): Promise<T | undefined> =>
    ifOffered(read).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      unread.add(noun);
      return undefined;
    });
  const model = await tryTo(zones.noun, site.firewallModel());
  const unused = model === 'legacy' ? [zones, policies] : [firewallRules];
  const lists = Object.entries(RESOURCES)
    .filter(([, resource]) => !unused.includes(resource))
    .map(async ([name, { at, noun }]) => [name, await tryTo(noun, at.list(site))] as const);
  const [listed, devices, system, ...entries] = await Promise.all([
    tryTo('client', locateServer(site)),
    tryTo('device', site.classic('stat/device')),
    tryTo('time zone', site.classic('stat/sysinfo')),
    ...lists,
  ]);
  return {
    records: { ...Object.fromEntries(entries), devices, system },
    location: listed ?? (await site.unifi.route()),
    unread: [...unread].sort(),
  };
}

/** The tool that lists the record from which a rule comes. The console's own rules have none. */
export function listToolOfRule({ type }: Rule): string | undefined {
  const resource = Object.values<Resource>(RESOURCES).find((each) => each.type === type);
  return resource && listToolOf(resource);
}

const OTHER_TYPES = [
  ...[FORMER_POLICY_TYPE, PLACEMENT_TYPE],
  ...[pairOrders, aclOrder, matchingLists].map(({ type }) => type),
];

/** False if the step leaves the model as it is, so that nothing need be read to judge it. */
export function mayChangeAccess({ type }: Step): boolean {
  return OTHER_TYPES.includes(type) || Object.values(RESOURCES).some((each) => each.type === type);
}

/** Steps that write through the Integration API, as steps on the records that the model reads. */
export async function asListedSteps(
  site: Site,
  records: SiteRecords,
  steps: readonly Step[],
): Promise<Step[]> {
  const made = new Set(steps.filter(({ action }) => action === 'create').map(({ id }) => id));
  const listed = steps.map(async (step): Promise<Step> => {
    const { type, id, name, after } = step;
    if (type === matchingLists.type) {
      // Not every console gives a group the id that it has as a list.
      const group =
        records.groups?.find((each) => hasId(firewallGroups, each, id)) ??
        records.groups?.find((each) => each.name === name && !made.has(id));
      const fields = after && asGroupFields(after);
      return { ...step, type: firewallGroups.type, id: textOf(group?._id) || id, after: fields };
    }
    if (![policies.type, FORMER_POLICY_TYPE, PLACEMENT_TYPE].includes(type)) return step;
    const policy = made.has(id) ? undefined : await policyWithId(site, records.policies ?? [], id);
    return {
      ...step,
      type: type === PLACEMENT_TYPE ? type : policies.type,
      id: textOf(policy?._id) || id,
      after: after && inV2Form(after),
    };
  });
  return Promise.all(listed);
}

export function afterStep(records: SiteRecords, step: Step): SiteRecords {
  const { policies: held = [], aclRules: acls = [] } = records;
  const after = step.after ?? {};
  switch (step.type) {
    case policies.type:
      return { ...records, policies: applied(policies, held, [withIndex(held, step)]) };
    case pairOrders.type:
      return { ...records, policies: renumbered(held, orderIn(after)) };
    case PLACEMENT_TYPE: {
      const policy = held.find(({ _id }) => _id === step.id);
      const order = policy && orderAfterPlacement(held, policy, step.context);
      return order ? { ...records, policies: renumbered(held, order) } : records;
    }
    case aclOrder.type: {
      const places = valuesAt(after, 'orderedAclRuleIds').map((id, place) => [id, place] as const);
      return { ...records, aclRules: withIndexes(acls, 'external_id', 'acl_index', places) };
    }
    default: {
      const name = findKey(RESOURCES, ({ type }) => type === step.type);
      if (!name) return records;
      return { ...records, [name]: applied(RESOURCES[name], records[name] ?? [], [step]) };
    }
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
  const indexes = SECTIONS.flatMap((section) =>
    order[section].map((id, place) => [id, FIRST_INDEXES[section] + place] as const),
  );
  return withIndexes(held, '_id', 'index', indexes);
}

function withIndexes(
  rules: readonly Fields[],
  idField: string,
  indexField: string,
  indexes: readonly (readonly [string, number])[],
): Fields[] {
  const byId = new Map<unknown, number>(indexes);
  return rules.map((rule) =>
    byId.has(rule[idField]) ? { ...rule, [indexField]: byId.get(rule[idField]) } : rule,
  );
}
