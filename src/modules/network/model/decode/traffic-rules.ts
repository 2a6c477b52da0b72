import { type Fields, fieldsIn, itemsIn, recordsIn, textOf } from '../../../../common/json.js';
import { range } from '../ranges.js';
import { EVERY_CHAIN, type Rule, type Scope } from '../site-model.js';
import type { NamedRecords } from './named-records.js';
import {
  byAddresses,
  byNetworks,
  byPorts,
  byUndecided,
  type Condition,
  ruleFrom,
  undecidedIn,
} from './rule-parts.js';
import { byMacsOrNetworks, trafficTargets } from './targets.js';

/** One rule for each kind of target and each entry that it matches. */
export function decodeTrafficRule(record: Fields, named: NamedRecords): Rule[] {
  const allows = record.action === 'ALLOW';
  const blocks = record.action === 'BLOCK';
  if (!blocks && fieldsIn(record.bandwidth_limit).enabled) return [];

  const rule = (chain: Scope, source: Condition[], destination: Condition[]): Rule =>
    ruleFrom(record, {
      type: 'traffic_rule',
      chain,
      action: allows ? 'allow' : 'block',
      states: ['new'],
      schedule: record.schedule,
      source,
      destination,
      undecided: undecidedIn(record),
      doubts: [
        allows && "what a traffic rule's allow outranks is not known",
        !allows && !blocks && `it has the unknown action ${textOf(record.action)}`,
      ],
    });
  return trafficTargets(record, named).flatMap((target): Rule[] => {
    switch (record.matching_target) {
      case 'INTERNET':
        return [rule('to-internet', [target], [])];
      case 'IP':
        return addressEntries(record).map((entry) => rule('forwarded', [target], entry));
      case 'LOCAL_NETWORK': {
        const others = byNetworks(named, record.network_ids);
        return [
          ...(record.traffic_direction === 'FROM' ? [] : [rule('to-networks', [target], [others])]),
          ...(record.traffic_direction === 'TO' ? [] : [rule('to-networks', [others], [target])]),
        ];
      }
      default:
        return [rule('to-internet', [target], [byUndecided(record.matching_target)])];
    }
  });
}

function addressEntries({ ip_addresses, ip_ranges }: Fields): Condition[][] {
  const spanOf = (first: unknown, last: unknown): string => `${textOf(first)}-${textOf(last)}`;
  return [
    ...recordsIn(ip_addresses).map(({ ip_or_subnet, ports, port_ranges }) => [
      byAddresses([ip_or_subnet]),
      byPorts([
        ...itemsIn(ports),
        ...recordsIn(port_ranges).map(({ port_start, port_stop }) => spanOf(port_start, port_stop)),
      ]),
    ]),
    ...recordsIn(ip_ranges).map(({ ip_start, ip_stop }) => [
      byAddresses([spanOf(ip_start, ip_stop)]),
    ]),
  ];
}

/** A content filter has the gateway answer its clients' DNS, whichever server they ask. */
export function decodeContentFilter(record: Fields, named: NamedRecords): Rule[] {
  return byMacsOrNetworks(named, record.client_macs, record.network_ids).map((target) =>
    ruleFrom(record, {
      type: 'content_filter',
      chain: EVERY_CHAIN,
      action: 'block',
      states: ['new'],
      schedule: record.schedule,
      source: [target],
      destination: [{ ports: range(53) }],
    }),
  );
}
