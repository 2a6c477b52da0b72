import { difference, union } from 'es-toolkit/array';
import { type Fields, fieldsIn, itemsIn } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { fillIn } from '../defaults.js';
import { rejectFirst } from '../refusals.js';
import { RuleRefusal } from '../replies.js';
import type { Site } from '../site.js';

export function normaliseDnsRecord(next: Row): void {
  fillIn(next, { ttl: 0, priority: 0, weight: 0, port: 0 });
}

/** The fields that count under each type of NAT filter. */
const NAT_SELECTORS: Readonly<Record<string, readonly string[]>> = {
  ADDRESS_AND_PORT: ['address', 'port'],
  NETWORK_CONF: ['network_conf_id'],
  FIREWALL_GROUPS: ['firewall_group_ids'],
  IID_AND_PORT: ['iid', 'port'],
};

export function normaliseNatRule(next: Row, site: Site): void {
  const filters = [next.source_filter, next.destination_filter].map(fieldsIn);
  const hasStraySelector = (filter: Fields): boolean =>
    difference(Object.values(NAT_SELECTORS).flat(), NAT_SELECTORS[String(filter.filter_type)] ?? [])
      .flatMap((field) => filter[field])
      .some(Boolean);
  rejectFirst({
    NatRuleInvalidParameters:
      site
        .rows('nat')
        .some((rule) => rule._id !== next._id && rule.rule_index === next.rule_index) ||
      [next.ip_address, next.port, ...filters.map(({ port }) => port)].includes('') ||
      filters.some(hasStraySelector) ||
      (next.type === 'MASQUERADE'
        ? next.ip_address || next.port
        : !next.ip_address && !next.exclude),
    NatRuleInvalidNetworkConf: !site.find(
      'networkconf',
      next.type === 'DNAT' ? next.in_interface : next.out_interface,
    ),
  });
}

export function checkAclRule(next: Row): void {
  if (next.type === 'IPV6') throw new RuleRefusal('ServerError', 500);
  rejectFirst({
    Invalid: [next.traffic_source, next.traffic_destination].some(
      (side) => !side || fieldsIn(side).mac_mask === '',
    ),
  });
}

/** A free package has minutes and a paid one hours. No paid one is taken until payments are on. */
export function checkPackage(next: Row, site: Site): void {
  const takesPayments = site.find('setting', 'guest_access', 'key')?.payment_enabled;
  const fits = next.amount
    ? takesPayments && next.hours && !next.trial_duration_minutes
    : next.trial_duration_minutes && !next.hours;
  rejectFirst({ InvalidHotspotPackageDuration: !fits });
}

export function readPackageUpdate(body: Fields): Fields {
  if (body.amount ? body.hours : body.trial_duration_minutes) return body;
  throw new RuleRefusal('InvalidHotspotPackageDuration');
}

export function readTagUpdate(body: Fields, before: Fields): Fields {
  if ('_id' in body || 'member_device_macs' in body) throw new RuleRefusal('Invalid');
  const members = union(itemsIn(before.member_device_macs), itemsIn(body.device_mac_additions));
  return {
    name: body.name,
    member_device_macs: difference(members, itemsIn(body.device_mac_removals)).map(String).sort(),
  };
}
