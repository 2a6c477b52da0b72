import type { Fields } from '../../../../index.js';
import { isSecretKey } from '../../../../internal.js';
import type { Resource } from '../../core/index.js';
import { plainKey } from '../typed-text.js';

/** How the items of one section of a spec are compared with records. */
export interface Comparison {
  /** The `resource_type` of its drifts. */
  readonly type: string;
  /** Each key of an item, with the path of its field. A reference is compared by name. */
  readonly paths: ReadonlyMap<string, string>;
  /** Keys that tell records of one name apart. */
  readonly identity: readonly string[];
  /** The record as people describe it, where the console spells it otherwise. */
  readonly view: (record: Fields) => Fields;
}

interface SectionKeys extends Partial<Omit<Comparison, 'paths'>> {
  /** Keys beside the fields of the resource's summary. */
  readonly keys?: Readonly<Record<string, string>>;
}

const SECTION_KEYS: Readonly<Record<string, SectionKeys>> = {
  networks: {
    type: 'vlan',
    keys: { subnet: 'ip_subnet' },
    view: (network) => ({ ...network, vlan: network.vlan_enabled === false ? null : network.vlan }),
  },
  wlans: {
    keys: { network: 'networkconf_id' },
    view: (wlan) =>
      wlan.wpa3_support && !wlan.wpa3_transition ? { ...wlan, wpa_mode: 'wpa3' } : wlan,
  },
  firewall_rules: { keys: { src: 'src_address', dst: 'dst_address' }, identity: ['ruleset'] },
  firewall_policies: {
    type: 'firewall_policy',
    keys: { source_zone: 'source.zone_id', destination_zone: 'destination.zone_id' },
    identity: ['source_zone', 'destination_zone'],
  },
  firewall_zones: { keys: { networks: 'network_ids' } },
  dns_records: { identity: ['record_type', 'value'] },
  dhcp_leases: { keys: { network: 'network_id' }, identity: ['mac'] },
};

export function comparisonOf({ type, section = '', summary, secrets, at }: Resource): Comparison {
  const { keys, ...overrides } = SECTION_KEYS[section] ?? {};
  const hidden = ['name', ...at.ids, ...at.assigned];
  // Comparing a secret would tell a reader whether a guess at it is right.
  const fields = summary.filter((path) => !hidden.includes(path) && !isSecretKey(path, secrets));
  return {
    type,
    paths: new Map([
      ...Object.entries(keys ?? {}),
      ...fields.map((path) => [plainKey(path), path] as const),
    ]),
    identity: [],
    view: (record) => record,
    ...overrides,
  };
}
