import { chunk, partition } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../../common/json.js';
import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { addressesOf, split } from '../flows.js';
import { memoizeOn } from '../memoize-on.js';
import { overlap } from '../ranges.js';
import type { Client, Rule, Scope, SiteModel } from '../site-model.js';
import { decodeAclRule } from './acl-rules.js';
import { decodeClients } from './clients.js';
import { decodeDevice, decodePorts, decodeWlan } from './hosts.js';
import { decodeLegacyRule } from './legacy-rules.js';
import { memoizeByLookups } from './memoize-by-lookups.js';
import { decodeNamedRecords, type NamedRecords, sectionOf } from './named-records.js';
import { decodeDnatRule, decodeForward } from './nat.js';
import { decodeObjectPolicies } from './object-policies.js';
import { decodePolicy } from './policies.js';
import { decodeInspections, decodeRegionBlocks, decodeSwitchIsolation } from './settings.js';
import { decodeContentFilter, decodeTrafficRule } from './traffic-rules.js';
import { decodeVpnPorts } from './vpn-ports.js';

export const LIST_NAMES = [
  ...['networks', 'wlans', 'devices', 'portProfiles', 'connected', 'known', 'clientGroups'],
  ...['groups', 'zones', 'policies', 'legacyRules', 'natRules', 'forwards', 'upnp', 'aclRules'],
  ...['trafficRules', 'contentFilters', 'objectPolicies', 'settings', 'system'],
] as const;

const POLICIES_IN_A_PART = 500;

type List = readonly Fields[];

/** A site's lists as the classic and v2 APIs give them. Without zones it uses legacy rules. */
export type SiteRecords = Readonly<Partial<Record<(typeof LIST_NAMES)[number], List>>>;

/**
 * Never throws. What it cannot read of a rule becomes that rule's `doubt`. The same lists give the
 * same model, and a plan's model shares what the plan leaves alone, so never change a list in place.
 */
export function decodeSite(records: SiteRecords): SiteModel {
  return decodeRecords(recordsFrom(...LIST_NAMES.map((name) => records[name])));
}

/** Most of `decodeSite`'s work on a large site. A caller may run these first, with pauses between. */
export function partsOf(records: SiteRecords): (() => unknown)[] {
  const named = decodeNamedRecords(records);
  const policyParts = chunk(enabled(records.policies), POLICIES_IN_A_PART).map(
    (part) => () => part.map((policy) => policyOf(policy, named)),
  );
  return [...policyParts, ...clientPartsOf(records)];
}

function clientPartsOf(records: SiteRecords): readonly (() => Client[])[] {
  const named = decodeNamedRecords(records);
  return clientsIn(named, wlansIn(named, records.wlans), records.connected, records.known);
}

/** The lists in the order of `LIST_NAMES`. The same lists give the same object. */
export const recordsFrom = memoizeOn((...lists: (List | undefined)[]): SiteRecords =>
  Object.fromEntries(LIST_NAMES.map((name, place) => [name, lists[place]])),
);

const decodeRecords = memoizeWeakly((records: SiteRecords): SiteModel => {
  const { settings = [], clientGroups = [] } = records;
  const named = decodeNamedRecords(records);
  const wlans = wlansIn(named, records.wlans);
  const forwards = enabled(records.forwards).map((each) => forwardOf(each, named));
  const hasUpnp = sectionOf(settings, 'usg').upnp_enabled === true;
  const mappings = hasUpnp ? upnpMappings(records).map((each) => forwardOf(each, named)) : [];
  const dnatRules = enabled(records.natRules).filter(({ type }) => type === 'DNAT');
  const [macAcls, ipAcls] = partition(enabled(records.aclRules), ({ type }) => type === 'MAC');
  const isolation = decodeSwitchIsolation(settings, named);
  const dnsFilters = enabled(records.contentFilters).flatMap((each) =>
    decodeContentFilter(each, named),
  );
  return {
    networks: networksIn(named),
    zones: zonesIn(named),
    wlans,
    ports: portsIn(named, records.devices, records.portProfiles),
    devices: devicesIn(named, records.devices),
    clients: joined(clientPartsOf(records)),
    wanAddresses: named.wanAddresses,
    timeZone: textOf(records.system?.[0]?.timezone) || undefined,
    hotspot: named.hotspot,
    hasUpnp,
    inspections: decodeInspections(settings, dnsFilters.length > 0),
    policies: policiesIn(named, records.policies, records.forwards),
    legacyRules: inOrder(named, legacyRuleOf, enabled(records.legacyRules)),
    redirects: [
      ...inOrder(named, dnatRuleOf, dnatRules),
      ...[...forwards, ...mappings].map(({ redirect }) => redirect),
    ],
    forwards: forwards.map(({ allow }) => allow),
    upnpAllows: mappings.map(({ allow }) => ({ ...allow, chain: 'from-internet' satisfies Scope })),
    vpnAllows: enabled(records.networks).flatMap(decodeVpnPorts),
    dnsFilters,
    regionBlocks: decodeRegionBlocks(settings),
    trafficRules: enabled(records.trafficRules).flatMap((each) => trafficRulesOf(each, named)),
    objects: decodeObjectPolicies(enabled(records.objectPolicies), clientGroups, named),
    macAcls: inOrder(named, aclRuleOf, macAcls),
    ipAcls: [...inOrder(named, aclRuleOf, ipAcls), ...isolation.across],
    isolationAcls: isolation.within,
  };
});

type Decoder = (rule: Fields, named: NamedRecords) => Rule;

const policyOf = memoizeByLookups(decodePolicy);
const legacyRuleOf = memoizeByLookups(decodeLegacyRule);
const aclRuleOf = memoizeByLookups(decodeAclRule);
const dnatRuleOf = memoizeByLookups(decodeDnatRule);
const forwardOf = memoizeByLookups(decodeForward);
const trafficRulesOf = memoizeByLookups(decodeTrafficRule);
/** A forward's policy may show no source, though the forward translates only for some. */
const policiesIn = memoizeOn((named: NamedRecords, list?: List, forwards: List = []) => {
  const allows = new Map(forwards.map((each) => [each._id, forwardOf(each, named).allow]));
  return inOrder(named, policyOf, enabled(list)).map((rule) => {
    const allow = rule.origin ? allows.get(rule.origin) : undefined;
    const flows = allow && split(rule.flows, allow.flows).inside;
    return flows ? { ...rule, flows } : rule;
  });
});
const networksIn = memoizeWeakly((named: NamedRecords) => [...new Set(named.networks.values())]);
const zonesIn = memoizeWeakly((named: NamedRecords) => [...new Set(named.zones.values())]);
const wlansIn = memoizeOn((named: NamedRecords, list: List = []) =>
  list.map((wlan) => decodeWlan(wlan, named)),
);
const devicesIn = memoizeOn((named: NamedRecords, list: List = []) =>
  list.map((device) => decodeDevice(device, named)),
);
const portsIn = memoizeOn(decodePorts);
const clientsIn = memoizeOn(decodeClients);
const joined = memoizeWeakly((parts: readonly (() => Client[])[]) =>
  parts.flatMap((part) => part()),
);

function enabled(list: List = []): Fields[] {
  return list.filter((record) => record.enabled !== false);
}

/** Between equal indexes the console's choice is not known, so the block goes first. */
function inOrder(named: NamedRecords, decode: Decoder, list: List): Rule[] {
  return list
    .map((record) => decode(record, named))
    .sort(
      (a, b) => a.index - b.index || Number(a.action === 'allow') - Number(b.action === 'allow'),
    );
}

/** The console lists the static forwards among them. A mapping ends with UPnP on its network. */
function upnpMappings({ upnp, networks = [] }: SiteRecords): Fields[] {
  const without = networks.filter(({ upnp_lan_enabled }) => upnp_lan_enabled === false);
  return enabled(upnp).filter(
    ({ is_upnp, fwd }) =>
      is_upnp &&
      !without.some(({ ip_subnet }) => overlap(addressesOf(ip_subnet), addressesOf(fwd))),
  );
}
