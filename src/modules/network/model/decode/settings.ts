import { type Fields, fieldsIn, recordsIn, textOf } from '../../../../common/json.js';
import { builtIn } from '../stages/built-in-rules.js';
import { ANY_ADDRESS, ANY_FLOW, PRIVATE_ADDRESSES } from '../flows.js';
import { difference } from '../ranges.js';
import { EVERY_CHAIN, type Rule, type Scope } from '../site-model.js';
import { type NamedRecords, sectionOf, textsIn } from './named-records.js';
import { byNetworks, ruleFrom } from './rule-parts.js';

const NOT_PRIVATE = difference(ANY_ADDRESS, PRIVATE_ADDRESSES);

/** Later releases keep these fields in a section of their own. */
export function decodeRegionBlocks(settings: readonly Fields[]): Rule[] {
  const usg = sectionOf(settings, 'usg');
  const {
    enabled = usg.geo_ip_filtering_enabled,
    traffic_direction: direction = usg.geo_ip_filtering_traffic_direction,
  } = fieldsIn(sectionOf(settings, 'usg_geo').ip_filtering);
  if (enabled !== true) return [];
  const mark = usg.geo_ip_filtering_block === 'allow' ? '!' : '';
  const countries = textsIn(textOf(usg.geo_ip_filtering_countries).split(','));
  const block = (chain: Scope, side: 'source' | 'destination'): Rule =>
    builtIn('Region Blocking', 'block', {
      chain,
      states: ['new'],
      flows: { ...ANY_FLOW, [side]: NOT_PRIVATE },
      doubt: 'it matches by region',
      undecided: countries.map((country) => mark + country),
    });
  return [
    ...(direction === 'egress' ? [] : [block('from-internet', 'source')]),
    ...(direction === 'ingress' ? [] : [block('to-internet', 'destination')]),
  ];
}

/** The switches' two isolation settings: within a network, and from one network to others. */
export function decodeSwitchIsolation(
  settings: readonly Fields[],
  named: NamedRecords,
): { within: Rule[]; across: Rule[] } {
  const section = sectionOf(settings, 'global_switch');
  const doubt =
    textsIn(section.switch_exclusions).length > 0
      ? 'some switches are excluded from the global settings'
      : undefined;
  const within = textsIn(section.acl_device_isolation).map((id) =>
    builtIn('Device Isolation (ACL)', 'block', { chain: named.networks.get(id)?.id ?? id, doubt }),
  );
  const across = recordsIn(section.acl_l3_isolation).map((entry) =>
    ruleFrom(
      { _id: 'L3 Network Isolation (ACL)', name: 'L3 Network Isolation (ACL)' },
      {
        type: 'built_in',
        chain: EVERY_CHAIN,
        action: 'block',
        source: [{ networks: [], ...byNetworks(named, [entry.source_network]) }],
        destination: [{ networks: [], ...byNetworks(named, entry.destination_networks) }],
        doubts: ['no report shows how switches enforce it'],
      },
    ),
  );
  return { within, across };
}

export function decodeInspections(settings: readonly Fields[], hasFilters: boolean): string[] {
  const ips = sectionOf(settings, 'ips');
  const filtersDns = hasFilters || ips.ad_blocking_enabled === true || ips.dns_filtering === true;
  return [
    textOf(ips.ips_mode).startsWith('ips') &&
      'Intrusion prevention finds nothing to drop in this traffic.',
    filtersDns && 'No content filter or ad blocking refuses the name that the client looks up.',
  ].filter((sentence) => sentence !== false);
}
