import { type Fields, fieldsIn, type FieldWording, textOf } from '../../../index.js';

/** The field that lists whom an end matches, and the flag that turns it round. Others may be stale. */
function targetOf(side: Fields): readonly [list: string, negation?: string] | undefined {
  const isGroup = side.matching_target_type === 'OBJECT';
  switch (side.matching_target) {
    case 'NETWORK':
      return ['network_ids', 'match_opposite_networks'];
    case 'IP':
      return [isGroup ? 'ip_group_id' : 'ips', 'match_opposite_ips'];
    case 'CLIENT':
      return ['client_macs'];
    default:
      return undefined;
  }
}

function whoOf(side: Fields, show: (part: unknown) => string): string {
  if ((side.matching_target ?? 'ANY') === 'ANY') return 'anything';
  const [list, negation = ''] = targetOf(side) ?? [];
  if (list) return `${side[negation] === true ? 'anything but ' : ''}${show(side[list])}`;
  const targets = Object.entries(side)
    .filter(([field]) => !/^(zone_id|port|match_|mac$)|matching_/.test(field))
    .flatMap(([, held]) => (held === false || held === '' ? [] : (held ?? [])));
  return `${show(targets)} (by ${show(textOf(side.matching_target).toLowerCase())})`;
}

/** One end of a firewall policy or QoS rule: whom it matches, in which zone and on which ports. */
export const ruleEnd: FieldWording['format'] = (value, show) => {
  const side = fieldsIn(value);
  const ports = side.port_matching_type === 'OBJECT' ? side.port_group_id : side.port;
  const hasPorts = (side.port_matching_type ?? 'ANY') !== 'ANY';
  const which = side.match_opposite_ports === true ? 'any port but' : 'port';
  return [
    whoOf(side, show),
    side.match_mac === true && `with the MAC of ${show(side.mac)}`,
    side.zone_id && `in the zone ${show(side.zone_id)}`,
    hasPorts && `on ${which} ${show(ports)}`,
  ]
    .filter(Boolean)
    .join(' ');
};
