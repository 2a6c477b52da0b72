import type { Fields } from '../../../../index.js';
import {
  type Rule,
  type SiteModel,
  type SiteRecords,
  type SwitchPort,
  union,
} from '../../model/index.js';
import type { Blocked, Remedy } from './exception.js';
import { hotspotAllowance } from './hotspot-allowance.js';

/** For a block that takes no exception, the call that switches it off. */
export function lift({ hop: { rule }, part, parts }: Blocked): Remedy | undefined {
  const { id } = rule;
  const off = { enabled: false };
  const [device_mac, port] = id.split('/');
  const place = { device_mac, port_idx: Number(port) };
  const remedy = (tool: string, args: Fields, effect: Omit<Remedy, 'calls'>): Remedy => ({
    calls: [{ tool, arguments: args }],
    note: `${tool} lifts the whole block, not only for this traffic.`,
    ...effect,
  });
  switch (rule.type) {
    case 'client':
      return remedy('unblock_client', { mac: id }, edited('known', rule, { blocked: false }));
    case 'traffic_rule':
      return remedy(
        'toggle_traffic_rule',
        { rule_id: id, ...off },
        edited('trafficRules', rule, off),
      );
    case 'object_policy':
      return remedy(
        'update_object_policy',
        { id, updates: off },
        edited('objectPolicies', rule, off),
      );
    case 'acl_rule':
      return rule.isPredefined
        ? undefined
        : remedy('update_acl_rule', { id, updates: off }, edited('aclRules', rule, off));
    case 'shut_port':
      return remedy('set_port_state', { ...place, enable: true }, onPort(rule, { isOff: false }));
    case 'port_isolation':
      return remedy(
        'update_switch_port',
        { ...place, isolation: false },
        onPort(rule, { isIsolated: false }),
      );
    case 'wlan': {
      // Otherwise the access point keeps a guest from a restricted subnet.
      const isolates = part.from.wlan?.isolatesClients && part.from.wlan.id === part.to.wlan?.id;
      const updates = { l2_isolation: false };
      return isolates
        ? remedy('update_wlan', { wlan_id: id, updates }, edited('wlans', rule, updates))
        : hotspotAllowance(union(parts.map(({ flows }) => flows.destination)));
    }
    default:
      return undefined;
  }
}

function edited(list: keyof SiteRecords, { id }: Rule, fields: Fields): Pick<Remedy, 'edit'> {
  const patched = (record: Fields): Fields =>
    [record._id, record.id, record.mac].includes(id) ? { ...record, ...fields } : record;
  return { edit: (records) => ({ ...records, [list]: records[list]?.map(patched) }) };
}

function onPort({ id }: Rule, fields: Partial<SwitchPort>): Pick<Remedy, 'apply'> {
  return {
    apply: (model): SiteModel => ({
      ...model,
      ports: model.ports.map((port) => (port.id === id ? { ...port, ...fields } : port)),
    }),
  };
}
