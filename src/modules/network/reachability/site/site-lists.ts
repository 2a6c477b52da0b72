import { mapValues, pick } from 'es-toolkit/object';
import { type Fields, recordsIn, type Step, ToolError } from '../../../../index.js';
import { clients } from '../../clients/clients.js';
import { ifOffered, listToolOf, type Resource, type Site } from '../../core/index.js';
import { portProfiles } from '../../devices/ports/port-profiles.js';
import { aclRules } from '../../firewall/acl/acl-rules.js';
import { firewallGroups } from '../../firewall/groups/firewall-groups.js';
import { natRules } from '../../firewall/nat/nat-rules.js';
import { policies } from '../../firewall/policies/policies.js';
import { portForwards } from '../../firewall/port-forwards/port-forwards.js';
import { firewallRules } from '../../firewall/rules/rules.js';
import { zones } from '../../firewall/zones/zones.js';
import {
  LIST_NAMES,
  recordsFrom,
  type Rule,
  sectionOf as settingsSection,
  type SiteRecords,
} from '../../model/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { clientGroups } from '../../traffic/client-groups/client-groups.js';
import { contentFilters } from '../../traffic/content-filtering/content-filters.js';
import { objectPolicies } from '../../traffic/object-policies/object-policies.js';
import { trafficRules } from '../../traffic/traffic.js';
import { wlans } from '../../wifi/wlans/wlans.js';

// Reads the lists that the site model is made of.

export const RESOURCES = {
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

const ALWAYS_READ = [
  ...['networks', 'wlans', 'groups', 'natRules', 'forwards'],
  ...['aclRules', 'trafficRules', 'contentFilters'],
] as const;

/** The rules that come from something other than a record of one of those lists. */
const OTHER_LIST_TOOLS = new Map([
  ['client', 'list_known_clients'],
  ['shut_port', 'list_switch_ports'],
  ['port_isolation', 'list_switch_ports'],
  ['upnp_mapping', listToolOf(portForwards)],
]);

export interface SiteReading {
  readonly records: SiteRecords;
  /** The nouns of the lists that the console has and did not give. `records` lacks those. */
  readonly unread: readonly string[];
  /** What the console said of the first of those. */
  readonly failure?: ToolError;
}

/**
 * All at once. A second round trip is only for what a few sites need. The cloud allows few requests,
 * so there, to judge `steps`, a list is read only once the others or the steps show that it counts.
 */
export async function readLists(site: Site, steps?: readonly Step[]): Promise<SiteReading> {
  const unread = new Map<string, ToolError>();
  const tryTo = <T>(noun: string, read: Promise<T>): Promise<T | undefined> =>
    ifOffered(read).catch((error: unknown) => {
      // A list that a rate limit holds back can be read later, so it must not pass as unreadable.
      if (!(error instanceof ToolError) || error.kind === 'unavailable') throw error;
      unread.set(noun, error);
      return undefined;
    });
  const list = ({ noun, at }: Resource): Promise<Fields[] | undefined> =>
    tryTo(noun, at.list(site));

  const isSparing = !!steps && site.unifi.controller.viaCloud;
  const listIf = (
    resource: Resource,
    other: Promise<Fields[] | undefined>,
    counts: (records: Fields[]) => boolean,
  ): Promise<Fields[] | undefined> =>
    isSparing
      ? other.then((held = []) => (counts(held) ? list(resource) : undefined))
      : list(resource);
  const written = steps?.map(({ after }) => after ?? {}) ?? [];

  const [zoneList, objects] = [list(zones), list(objectPolicies)];
  const devices = tryTo('device', site.classic('stat/device'));
  const settings = tryTo('setting', site.classic('get/setting'));
  const reads: Record<keyof SiteRecords, Promise<Fields[] | undefined>> = {
    ...mapValues(pick(RESOURCES, ALWAYS_READ), list),
    zones: zoneList,
    policies: listIf(policies, zoneList, (held) => held.length > 0 || unread.has(zones.noun)),
    legacyRules: zoneList.then((held) => (held?.length ? undefined : list(firewallRules))),
    objectPolicies: objects,
    clientGroups: listIf(clientGroups, objects, (held) =>
      [...held, ...written].some(({ target_type }) => target_type === 'GROUPS'),
    ),
    devices,
    portProfiles: listIf(portProfiles, devices, (held) =>
      [...held.flatMap(({ port_overrides }) => recordsIn(port_overrides)), ...written].some(
        ({ portconf_id }) => portconf_id,
      ),
    ),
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
  const nouns = [...unread.keys()].sort();
  return { records, unread: nouns, failure: unread.get(nouns[0] ?? '') };
}

/** The tool that lists the record from which a rule comes. The console's own rules have none. */
export function listToolOfRule({ type }: Rule): string | undefined {
  const resource = Object.values<Resource>(RESOURCES).find((each) => each.type === type);
  return resource ? listToolOf(resource) : OTHER_LIST_TOOLS.get(type);
}
