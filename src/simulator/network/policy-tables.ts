import { difference, union } from 'es-toolkit/array';
import { type Fields, itemsIn } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { fillIn } from './defaults.js';
import { Rejection } from './replies.js';
import type { Site } from './site.js';

const FIRST_QOS_INDEX = 10_000;

export function settleDnsRecord(next: Row): void {
  fillIn(next, { ttl: 0, priority: 0, weight: 0, port: 0 });
}

export function settleNatRule(next: Row, site: Site): void {
  const isRival = (rule: Row): boolean =>
    rule._id !== next._id && rule.rule_index === next.rule_index;
  if (site.rows('nat').some(isRival)) throw new Rejection('InvalidValue');
  if (!site.find('networkconf', next.type === 'DNAT' ? next.in_interface : next.out_interface)) {
    throw new Rejection('IdInvalid');
  }
}

export function settleQosRule(next: Row, site: Site, before?: Fields): void {
  if (before && next.index === undefined) throw new Rejection('Invalid');
  const taken = site.rows('qos-rules').map(({ index }) => Number(index));
  next.index ??= Math.max(FIRST_QOS_INDEX - 1, ...taken) + 1;
}

export function readPackageUpdate(body: Fields): Fields {
  if (body.amount ? body.hours : body.trial_duration_minutes) return body;
  throw new Rejection('InvalidHotspotPackageDuration');
}

export function readTagUpdate(body: Fields, before: Fields): Fields {
  if ('_id' in body || 'member_device_macs' in body) throw new Rejection('Invalid');
  const members = union(itemsIn(before.member_device_macs), itemsIn(body.device_mac_additions));
  return {
    name: body.name,
    member_device_macs: difference(members, itemsIn(body.device_mac_removals)).map(String).sort(),
  };
}

export function settlePortForward(next: Row): void {
  delete next.fwd_ip;
  for (const key of ['dst_port', 'fwd_port']) {
    if (typeof next[key] === 'number') next[key] = String(next[key]);
  }
}
