import { type Fields, isFields, recordsIn, textOf } from '../../../../common/json.js';
import { admits } from '../rules-between.js';
import { decodeNamedRecords, type NamedRecords, textsIn } from './named-records.js';
import { byMacs, byNetworks, type Condition } from './rule-parts.js';

// The clients that a record acts on. Where there are several conditions, any one is enough.

/** Whether a client is sure to be among the targets. */
export function isTargeted(
  targets: readonly Condition[],
  named: NamedRecords,
  client: { readonly mac: string; readonly networkId: string },
): boolean {
  const host = { addresses: [], macs: [client.mac], network: named.networks.get(client.networkId) };
  return targets.some((target) => !target.doubt && admits(target, host));
}

/** Tells whether a traffic rule or route acts on a client. `{}` stands for a client that is not known yet. */
export function trafficTargeting(record: Fields = {}): (client: Fields) => boolean {
  // Only the ids of the networks matter here, so no list need be read.
  const networks = recordsIn(record.target_devices).map(({ network_id }) => ({ _id: network_id }));
  const named = decodeNamedRecords({ networks });
  const targets = trafficTargets(record, named);
  return ({ mac, network_id }) =>
    isTargeted(targets, named, { mac: textOf(mac).toLowerCase(), networkId: textOf(network_id) });
}

/** Of a traffic rule or route. An entry's `type` says which of its fields counts. */
export function trafficTargets({ target_devices }: Fields, named: NamedRecords): Condition[] {
  const devices = recordsIn(target_devices);
  if (devices.some(({ type }) => type === 'ALL_CLIENTS')) return [{}];
  return byMacsOrNetworks(
    named,
    devices.map(({ type, client_mac }) => (type === 'NETWORK' ? undefined : client_mac)),
    devices.map(({ type, network_id }) => (type === 'CLIENT' ? undefined : network_id)),
  );
}

/** Of a QoS rule's `source`, which may keep the list that it no longer matches by. */
export function qosTargets(source: Fields, named: NamedRecords): Condition[] {
  if (source.matching_target === 'ANY') return [{}];
  return source.matching_target === 'CLIENT'
    ? byMacsOrNetworks(named, source.client_macs, [])
    : byMacsOrNetworks(named, [], source.network_ids);
}

/** Of an object policy with this `target_type` and these of its `targets`. */
export function objectTarget(
  type: unknown,
  entries: readonly unknown[],
  groups: readonly Fields[],
  named: NamedRecords,
): Condition {
  const targets = textsIn(entries.map((each) => (isFields(each) ? each.value : each)));
  switch (type) {
    case 'CLIENTS':
      return { macs: [], ...byMacs(targets) };
    case 'NETWORKS':
      return { networks: [], ...byNetworks(named, targets) };
    case 'GROUPS': {
      const found = groups.filter(({ id }) => targets.includes(textOf(id)));
      if (found.length < targets.length)
        return { doubt: 'it names a group that the site does not list' };
      return { macs: [], ...byMacs(found.flatMap(({ members }) => textsIn(members))) };
    }
    default:
      return { doubt: `it targets ${textOf(type)}` };
  }
}

export function byMacsOrNetworks(
  named: NamedRecords,
  macs: unknown,
  networkIds: unknown,
): Condition[] {
  return [byMacs(macs), byNetworks(named, networkIds)].filter(
    (condition) => Object.keys(condition).length > 0,
  );
}
