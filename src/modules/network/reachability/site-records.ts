import { findKey, mapValues, omit } from 'es-toolkit/object';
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
  SitePlanner,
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
import { presentOf } from '../../../changes/sets/planned-console.js';
import { memoizeWeakly } from '../../../internal.js';
import { clients } from '../clients/clients.js';
import { portProfiles } from '../devices/ports/port-profiles.js';
import {
  decodeSite,
  LIST_NAMES,
  recordsFrom,
  type Rule,
  sectionOf as settingsSection,
  type SiteModel,
  type SiteRecords,
  withGeneratedPolicies,
} from '../model/index.js';
import { vpnClients, vpnServers, vpnTunnels } from '../networks/vpn/vpns.js';
import { clientGroups } from '../traffic/client-groups/client-groups.js';
import { contentFilters } from '../traffic/content-filtering/content-filters.js';
import { objectPolicies } from '../traffic/object-policies/object-policies.js';
import { trafficRules } from '../traffic/traffic.js';
import { PARTS, withMovedClients } from './planned-parts.js';
import { networks } from '../networks/vlans/networks.js';
import { wlans } from '../wifi/wlans/wlans.js';

// Reads the lists that the site model is made of, and works out how a plan would leave them.

const RESOURCES = {
  networks,
  wlans,
  portProfiles,
  groups: firewallGroups,
  zones,
  policies,
  legacyRules: firewallRules,
  natRules,
  forwards: portForwards,
  aclRules,
  trafficRules,
  contentFilters,
  objectPolicies,
  clientGroups,
} satisfies Partial<Record<keyof SiteRecords, Resource>>;

/** The rules that come from something other than a record of one of those lists. */
const OTHER_LIST_TOOLS = new Map([
  ['client', 'list_known_clients'],
  ['shut_port', 'list_switch_ports'],
  ['port_isolation', 'list_switch_ports'],
  ['upnp_mapping', listToolOf(portForwards)],
]);

interface SiteReading {
  readonly records: SiteRecords;
  /** The nouns of the lists that the console has and did not give. `records` lacks those. */
  readonly unread: readonly string[];
}

/** The site as the steps that `site` holds as pending will leave it. */
export async function readSiteModel(site: Site): Promise<SiteReading & { model: SiteModel }> {
  const present = site.pending.length > 0 ? new SitePlanner(presentOf(site.unifi)) : site;
  const { records: stored, unread } = await readLists(present);
  const records = afterSteps(stored, await asListedSteps(present, stored, site.pending));
  return { records, model: modelOf(records), unread };
}

/** The site as these further steps will leave it, with what the console will generate for them. */
export async function modelAfter(
  site: Site,
  records: SiteRecords,
  steps: readonly Step[],
): Promise<{ records: SiteRecords; model: SiteModel }> {
  const planned = afterSteps(records, await asListedSteps(site, records, steps));
  return { records: planned, model: modelOf(planned) };
}

/** For each planned site, the one that the console holds. */
const storedRecords = new WeakMap<SiteRecords, SiteRecords>();

/** The model of what was read, or of what `afterStep` made of that. */
export const modelOf = memoizeWeakly((records: SiteRecords): SiteModel =>
  withGeneratedPolicies(decodeSite(storedRecords.get(records) ?? records), decodeSite(records)),
);

/** The lists as they are, with this server's place among the clients. */
export async function readSiteRecords(
  site: Site,
): Promise<SiteReading & { location: ServerLocation }> {
  const { records, unread } = await readLists(site);
  const location = records.connected ? await locateServer(site) : await site.unifi.route();
  return { records, unread, location };
}

/** All at once. A second round trip is only for what a few sites need. */
async function readLists(site: Site): Promise<SiteReading> {
  const unread = new Set<string>();
  const tryTo = <T>(noun: string, read: Promise<T>): Promise<T | undefined> =>
    ifOffered(read).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      unread.add(noun);
      return undefined;
    });
  const list = ({ noun, at }: Resource): Promise<Fields[] | undefined> =>
    tryTo(noun, at.list(site));

  const zoneList = list(zones);
  const settings = tryTo('setting', site.classic('get/setting'));
  const reads: Record<keyof SiteRecords, Promise<Fields[] | undefined>> = {
    ...mapValues(omit(RESOURCES, ['zones', 'legacyRules']), list),
    zones: zoneList,
    legacyRules: zoneList.then((held) => (held?.length ? undefined : list(firewallRules))),
    devices: tryTo('device', site.classic('stat/device')),
    connected: tryTo('client', site.classic('stat/sta')),
    known: tryTo('client', clients.at.list(site)),
    system: tryTo('time zone', site.classic('stat/sysinfo')),
    settings,
    upnp: settings.then((held = []) =>
      settingsSection(held, 'usg').upnp_enabled
        ? tryTo('UPnP mapping', site.classic('stat/portforward'))
        : undefined,
    ),
  };
  const records = recordsFrom(...(await Promise.all(LIST_NAMES.map((name) => reads[name]))));
  // What a site with legacy rules answers for the lists of the other firewall does not matter.
  if (!records.zones?.length && [zones, policies].some(({ noun }) => unread.has(noun))) {
    const model = await tryTo(zones.noun, site.firewallModel());
    if (model === 'legacy') for (const { noun } of [zones, policies]) unread.delete(noun);
  }
  return { records, unread: [...unread].sort() };
}

/** The tool that lists the record from which a rule comes. The console's own rules have none. */
export function listToolOfRule({ type }: Rule): string | undefined {
  const resource = Object.values<Resource>(RESOURCES).find((each) => each.type === type);
  return resource ? listToolOf(resource) : OTHER_LIST_TOOLS.get(type);
}

/** A VPN is a network, whose purpose its step leaves out. */
const VPN_PURPOSES = new Map([
  [vpnServers.type, 'remote-user-vpn'],
  [vpnClients.type, 'vpn-client'],
  [vpnTunnels.type, 'site-vpn'],
]);

const MODELLED_TYPES = new Set([
  ...[FORMER_POLICY_TYPE, PLACEMENT_TYPE, ...VPN_PURPOSES.keys()],
  ...[pairOrders, aclOrder, matchingLists, ...Object.values(RESOURCES)].map(({ type }) => type),
]);

/** False if the step leaves the model as it is, so that nothing need be read to judge it. */
export function mayChangeAccess({ type, action, before, after }: Step): boolean {
  if (action === 'command') return false;
  const fields = PARTS.get(type)?.fields;
  if (!fields) return MODELLED_TYPES.has(type);
  return Object.keys({ ...before, ...after }).some((field) => fields.test(field));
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
    const purpose = VPN_PURPOSES.get(type);
    if (purpose) return { ...step, type: networks.type, after: after && { purpose, ...after } };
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

/** Takes steps from `asListedSteps`. */
export function afterSteps(records: SiteRecords, steps: readonly Step[]): SiteRecords {
  const edited = steps.filter(mayChangeAccess).reduce(afterEdit, records);
  if (edited === records) return records;
  const planned = withMovedClients(records, edited);
  storedRecords.set(planned, storedRecords.get(records) ?? records);
  return planned;
}

export function afterStep(records: SiteRecords, step: Step): SiteRecords {
  return afterSteps(records, [step]);
}

function afterEdit(records: SiteRecords, step: Step): SiteRecords {
  const part = PARTS.get(step.type);
  if (part) return part.edit(records, step);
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
