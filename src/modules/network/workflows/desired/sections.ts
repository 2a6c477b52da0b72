import { sortBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { type Fields, parseMac, type Step, textOf } from '../../../../index.js';
import { fold, identityOf } from '../../../../internal.js';
import { clients } from '../../clients/clients.js';
import {
  allRefsOf,
  ifOffered,
  indexOf,
  isBuiltIn,
  type Resource,
  type Site,
  valuesAt,
} from '../../core/index.js';
import { sectionOf, zoneIdsOf } from '../../firewall/policies/evaluation-order.js';
import { withPlacement } from '../../firewall/policies/placement.js';
import { freeIndex } from '../../firewall/rules/rules.js';
import { portSteps } from './port-steps.js';
import { asLease } from '../../networks/dhcp/leases.js';
import { labelSteps } from '../../networks/dhcp/reservation-steps.js';

/** What `adapt` may ask about the records that the site will have after the restore. */
export interface RestoredRecords {
  exists(id: unknown): boolean;
  /** The id of the section's record that comes with the console. */
  builtIn(section: string): string | undefined;
  /** The id on this site of the first saved record that passes the test. */
  findSaved(section: string, test: (record: Fields) => boolean): string | undefined;
}

/** Where comparing and writing a section takes more than its resource's description says. */
interface SectionRules {
  /** What a record is matched by once its id is gone. Defaults to the resource's identity. */
  readonly keyOf: (record: Fields) => string;
  /** Defaults to every record. */
  readonly holds: (record: Fields) => boolean;
  /** A site that has any such records always has some, so none means that it has no use for them. */
  readonly neverEmpty?: boolean;
  /** Its references are saved as names: `zone_name` for `zone_id`. */
  readonly linksByName?: boolean;
  /** Further fields to save, which no restore writes. */
  readonly notes?: (record: Fields) => Fields;
  /** Fields that are neither compared nor written. */
  readonly ignored?: readonly string[];
  /** Fields that a console takes for a new record, and that a task of their own updates. */
  readonly separate?: readonly string[];
  /** Fields that stay where a saved record lacks them. */
  readonly kept?: readonly string[];
  /** Fields in which an empty text means something else than no value. */
  readonly exact?: readonly string[];
  /** Secrets without which a record is not written: the console refuses it, or a WAN goes down. */
  readonly vital?: readonly string[];
  /** Where order matters: a record's list, and its section there. `index` is its place. */
  readonly order?: { listOf: (record: Fields) => string; sectionOf: (record: Fields) => string };
  /** Replaces references that mean nothing on this console, where it has a default for them. */
  readonly adapt?: (record: Fields, links: RestoredRecords) => Fields;
  /** The steps that make a record, where one is not enough. `create` plans the usual one. */
  readonly steps?: (
    site: Site,
    fields: Fields,
    create: (fields: Fields) => Step,
  ) => Promise<Step[]>;
  /** The steps that change a record, where its fields belong to several tools. */
  readonly updates?: (site: Site, current: Fields, patch: Fields) => Promise<Step[]>;
  /** A patch that frees what a record holds alone, so that two records can swap it. */
  readonly release?: (current: Fields, all: readonly Fields[]) => Fields;
}

export interface Section extends SectionRules {
  readonly name: string;
  readonly resource: Resource;
}

/** Each section's records, in the order of `sectionsOf`. Undefined where the site has no such records. */
export type SiteRecords = ReadonlyMap<Section, readonly Fields[] | undefined>;

const SECTION_RULES: Readonly<Record<string, Partial<SectionRules>>> = {
  networks: {
    separate: ['mdns_enabled'],
    // Clearing it would move the network to the Internal zone.
    kept: ['firewall_zone_id'],
    vital: ['x_wireguard_private_key', 'x_wan_password'],
    adapt(network, links) {
      if (!network.firewall_zone_id || links.exists(network.firewall_zone_id)) return network;
      // The Python server saved no zone's id, but each zone's networks.
      const zone = links.findSaved('firewall_zones', (saved) =>
        valuesAt(saved, 'network_names').includes(textOf(network.name)),
      );
      return zone ? { ...network, firewall_zone_id: zone } : omit(network, ['firewall_zone_id']);
    },
  },
  wlans: {
    ignored: ['x_iapp_key'],
    adapt(wlan, links) {
      const isLost = (field: string): boolean =>
        valuesAt(wlan, field).some((id) => !links.exists(id));
      const hasNoGroup = valuesAt(wlan, 'ap_group_ids').length === 0;
      const isOnAll = (wlan.ap_group_mode ?? 'all') === 'all';
      return {
        ...wlan,
        ...(isOnAll &&
          (hasNoGroup || isLost('ap_group_ids')) && { ap_group_ids: [links.builtIn('ap_groups')] }),
        ...(isLost('usergroup_id') && { usergroup_id: links.builtIn('bandwidth_groups') }),
      };
    },
  },
  dns_records: {
    keyOf: ({ key, record_type, value }) => fold([key, record_type, value].map(textOf).join(' ')),
  },
  dynamic_dns: { vital: ['x_password'] },
  port_forwards: {
    keyOf: ({ name, fwd, fwd_port }) => fold(textOf(name)) || `${textOf(fwd)}:${textOf(fwd_port)}`,
  },
  dhcp_leases: {
    keyOf: ({ mac }) => parseMac(textOf(mac)) ?? '',
    ignored: ['hostname'],
    // The Python server saved the client's whole record, with its counters.
    adapt: (lease) => ({ ...asLease(lease), use_fixedip: true }),
    async steps(site, { name, ...lease }, create) {
      const step = create(lease);
      const known = indexOf(await clients.at.list(site), 'mac').get(textOf(lease.mac));
      const naming = await labelSteps(site, known ?? { mac: lease.mac }, { name }, step.tool);
      return [{ ...step, name: textOf(name) || step.name }, ...naming];
    },
  },
  // Without a native network a port is on the default one. With "" it has none.
  switch_ports: {
    exact: ['native_networkconf_id'],
    holds: (port) => !!port.port_idx,
    updates: portSteps,
  },
  firewall_rules: {
    // Far enough on that no other rule is likely to want the place.
    release: ({ ruleset, rule_index }, all) => ({
      rule_index: freeIndex(all, { ruleset, rule_index: Number(rule_index) + 500 }),
    }),
  },
  firewall_zones: {
    neverEmpty: true,
    linksByName: true,
    notes: (zone) => ({ built_in: zone.default_zone === true }),
    ignored: ['built_in'],
  },
  firewall_policies: {
    keyOf: (policy) => [fold(textOf(policy.name)), ...zoneIdsOf(policy)].join('\n'),
    holds: (policy) => policy.predefined !== true,
    linksByName: true,
    ignored: ['unresolved'],
    order: { listOf: (policy) => zoneIdsOf(policy).join(), sectionOf },
    steps: async (_site, fields, create) => withPlacement(create(fields)),
  },
};

/** Each section comes after those that it refers to. */
export function sectionsOf(resources: ReadonlyMap<string, Resource>): Section[] {
  const sections = [...resources].map(([name, resource]) => ({
    name,
    resource,
    keyOf: (record: Fields) => identityOf(resource, record),
    holds: () => true,
    ...SECTION_RULES[name],
  }));
  return sortBy(sections, [({ resource }) => depthOf(resource), 'name']);
}

export async function readSections(site: Site, sections: readonly Section[]): Promise<SiteRecords> {
  const lists = sections.map(async (section) => {
    const records = await ifOffered(site.list(section.resource));
    const isUnused = section.neverEmpty && records?.length === 0;
    return [section, isUnused ? undefined : records?.filter(section.holds)] as const;
  });
  return new Map(await Promise.all(lists));
}

/** Whether a record comes with the console, so that it can be neither made nor deleted. */
export function comesWithConsole({ resource }: Section, record: Fields): boolean {
  return isBuiltIn(resource, record) || record.attr_no_delete === true || record.built_in === true;
}

function depthOf(resource: Resource, above: readonly Resource[] = []): number {
  const path = [...above, resource];
  const targets = [...new Set(Object.values(allRefsOf(resource)))];
  const below = targets.filter((target) => !path.includes(target));
  return Math.max(0, ...below.map((target) => 1 + depthOf(target, path)));
}
