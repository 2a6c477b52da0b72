import { partition } from 'es-toolkit/array';
import { findKey, omit } from 'es-toolkit/object';
import { type Step, textOf } from '../../../../index.js';
import { inTurns, mapPausing, memoizeWeakly, takeTurns } from '../../../../internal.js';
import { applied, type Site } from '../../core/index.js';
import { portProfiles } from '../../devices/ports/port-profiles.js';
import { aclOrder } from '../../firewall/acl/acl-order.js';
import { afterAclStep } from '../../firewall/acl/ordered-acl-rules.js';
import { firewallGroups } from '../../firewall/groups/firewall-groups.js';
import { asGroupFields, groupIdOfList } from '../../firewall/groups/group-views.js';
import { matchingLists } from '../../firewall/groups/matching-lists.js';
import { FORMER_POLICY_TYPE } from '../../firewall/policies/former-steps.js';
import { inV2Form } from '../../firewall/policies/integration-form.js';
import { policyWithId } from '../../firewall/policies/integration-policies.js';
import { pairOrders } from '../../firewall/policies/pair-orders.js';
import { PLACEMENT_TYPE } from '../../firewall/policies/placement.js';
import { afterPolicySteps, isOfPolicy } from '../../firewall/policies/planned-policies.js';
import { policies } from '../../firewall/policies/policies.js';
import { generatedByOrigin } from '../../model/generated-policies.js';
import {
  decodeSite,
  partsOf,
  type SiteModel,
  type SiteRecords,
  withGeneratedPolicies,
} from '../../model/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { vpnClients, vpnServers, vpnTunnels } from '../../networks/vpn/vpns.js';
import { wlans } from '../../wifi/wlans/wlans.js';
import {
  afterClientSteps,
  isOfClient,
  PARTS,
  PORT_FIELDS,
  withKeptKeys,
  withMovedClients,
} from './planned-parts.js';
import { RESOURCES } from './site-lists.js';

// Works out how a plan would leave the lists that the site model is made of.

/** For each planned site, the one that the console holds. */
const storedRecords = new WeakMap<SiteRecords, SiteRecords>();

/** The model of what was read, or of what `afterSteps` made of that. */
export const modelOf = memoizeWeakly((records: SiteRecords): SiteModel =>
  withGeneratedPolicies(decodeSite(storedRecords.get(records) ?? records), decodeSite(records)),
);

/** As `modelOf`. On a large site each of its parts takes long enough to hold up other calls. */
export async function modelInTurns(records: SiteRecords): Promise<SiteModel> {
  const stored = storedRecords.get(records);
  for (const each of stored ? [stored, records] : [records]) {
    await takeTurns();
    await inTurns(mapPausing(partsOf(each), (decode) => decode()));
    const decoded = decodeSite(each);
    await takeTurns();
    if (stored) generatedByOrigin(decoded);
    await takeTurns();
  }
  const model = modelOf(records);
  await takeTurns();
  return model;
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

/** Most changes to these records are to fields that the model does not read. */
const READ_FIELDS = new Map([
  [wlans.type, /^(name|networkconf_id|is_guest|l2_isolation|private_preshared_keys)/],
  [portProfiles.type, PORT_FIELDS],
  // Here it is shorter, and safer, to name what is not read: DHCP, DNS and queues.
  [networks.type, /^(?!dhcpd_|domain_name$|wan_(ipv6_)?dns|wan_smartq_|setting_preference$)/],
]);

/** The tools whose every change alters what the model reads. */
const MODELLED_TOOLS = new Set([
  ...[pairOrders, aclOrder, matchingLists, ...Object.values(RESOURCES)].flatMap(({ type, tools }) =>
    Object.values(READ_FIELDS.has(type) ? omit(tools, ['update']) : tools),
  ),
  ...['block_client', 'unblock_client', 'create_static_dhcp_lease', 'delete_static_dhcp_lease'],
  ...['create_iot_network', 'create_guest_network', 'provision_homelab_service'],
]);

/** Whether a change by this tool is sure to be judged on the model, before its steps are known. */
export function changesModel(tool: string): boolean {
  return MODELLED_TOOLS.has(tool);
}

/** Other modules have types of the same names, such as `device`. */
export function isOfNetwork({ kind }: Step): boolean {
  return kind.startsWith('network');
}

/** The one command that changes what the model reads. */
const FORGET_CLIENT = 'forget_client';
const FORGOTTEN = { blocked: false, use_fixedip: false, virtual_network_override_enabled: false };

/** False if the step leaves the model as it is, so that nothing need be read to judge it. */
export function mayChangeAccess({ type, tool, action, before, after }: Step): boolean {
  if (action === 'command') return tool === FORGET_CLIENT;
  const fields = PARTS.get(type)?.fields ?? (action === 'update' && READ_FIELDS.get(type));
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
    const { type, id, after } = step;
    if (step.tool === FORGET_CLIENT) return { ...step, action: 'update', after: FORGOTTEN };
    if (type === wlans.type) return withKeptKeys(step, records);
    const purpose = VPN_PURPOSES.get(type);
    if (purpose) return { ...step, type: networks.type, after: after && { purpose, ...after } };
    if (type === matchingLists.type) {
      const groupId = groupIdOfList(step, steps, records.groups ?? []);
      const fields = after && asGroupFields(after);
      return { ...step, type: firewallGroups.type, id: groupId, after: fields };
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
  const [ofClients, others] = partition(
    steps.filter(({ action }) => action !== 'command'),
    isOfClient,
  );
  const [ofPolicies, rest] = partition(others, isOfPolicy);
  let edited = runsOf(rest).reduce(afterEdits, afterClientSteps(records, ofClients));
  if (ofPolicies.length > 0)
    edited = { ...edited, policies: afterPolicySteps(edited.policies ?? [], ofPolicies) };
  if (edited === records) return records;
  const planned = withMovedClients(records, edited);
  storedRecords.set(planned, storedRecords.get(records) ?? records);
  return planned;
}

/** Consecutive steps of one type, so that a long plan copies a list once for all of them. */
function runsOf(steps: readonly Step[]): Step[][] {
  const runs: Step[][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run?.[0]?.type === step.type) run.push(step);
    else runs.push([step]);
  }
  return runs;
}

function afterEdits(records: SiteRecords, run: readonly Step[]): SiteRecords {
  const type = run[0]?.type ?? '';
  const edit = PARTS.get(type)?.edit;
  if (edit) return run.reduce(edit, records);
  if (type === aclOrder.type)
    return { ...records, aclRules: run.reduce(afterAclStep, records.aclRules ?? []) };
  const name = findKey(RESOURCES, (resource) => resource.type === type);
  if (!name) return records;
  return { ...records, [name]: applied(RESOURCES[name], records[name] ?? [], run) };
}
