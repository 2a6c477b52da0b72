import { isEqual } from 'es-toolkit/predicate';
import { type Fields, itemsIn, textOf, valueAt } from '../../../common/json.js';
import type { Row } from '../../simulated-app.js';
import { showZone } from '../firewall/firewall.js';
import { INCOMPLETE_ORDER, isMigrated, RETURN_NOT_ALLOWED } from '../firewall/policies.js';
import type { Site } from '../site.js';
import { showSide, storeSide } from './traffic-filters.js';
import {
  demand,
  integrationId,
  InvalidBody,
  showMapped,
  storeMapped,
  toIntegrationId,
  type View,
} from './view.js';

const PLAIN = { name: 'name', enabled: 'enabled', logging: 'loggingEnabled' };

/** What the Integration API calls the refusals that it shares with v2. */
export const POLICY_CODES: Readonly<Record<string, string>> = {
  [RETURN_NOT_ALLOWED]: 'api.firewall.policy.validation.cant-allow-return-traffic',
  [INCOMPLETE_ORDER]: 'api.firewall.policy.not-all-firewall-policies-specified',
};

/** A policy that was made from a legacy rule has none. */
export function policyId(policy: Row, site: Site): string | null {
  return isMigrated(policy, site) ? null : integrationId(policy);
}

export const zones: View = {
  table: 'firewall/zone',
  show: (row, site) => ({
    name: row.name,
    networkIds: itemsIn(row.network_ids).map((id) => toIntegrationId(site, 'networkconf', id)),
  }),
  store(body, site, before) {
    demand(body, ['name', 'networkIds']);
    const held = before ? zones.show(showZone(before, site), site).networkIds : [];
    if (!isEqual(body.networkIds, held)) {
      throw new InvalidBody('The simulator moves a network only by its firewall_zone_id');
    }
    return { name: body.name };
  },
};

export const policies: View = {
  table: 'firewall-policies',
  hasId: (row, site) => policyId(row, site) !== null,

  show(row, site) {
    const states =
      row.connection_state_type === 'RESPOND_ONLY'
        ? ['ESTABLISHED', 'RELATED']
        : itemsIn(row.connection_states);
    return {
      ...showMapped(row, PLAIN),
      description: row.description || undefined,
      index: row.index,
      action: {
        type: row.action,
        allowReturnTraffic: row.action === 'ALLOW' ? row.create_allow_respond : undefined,
      },
      source: showSide(row.source as Fields, site),
      destination: showSide(row.destination as Fields, site),
      ipProtocolScope: {
        ipVersion: row.ip_version === 'BOTH' ? 'IPV4_AND_IPV6' : row.ip_version,
        protocolFilter: showProtocol(row),
      },
      connectionStateFilter: states.length > 0 ? states : undefined,
    };
  },

  store(body, site, before) {
    demand(body, [
      ...Object.values(PLAIN),
      'action.type',
      'source.zoneId',
      'destination.zoneId',
      'ipProtocolScope.ipVersion',
    ]);
    if (valueAt(body, 'action.type') === 'ALLOW') demand(body, ['action.allowReturnTraffic']);
    const version = valueAt(body, 'ipProtocolScope.ipVersion');
    const filter = valueAt(body, 'ipProtocolScope.protocolFilter');
    const protocol =
      valueAt(filter, 'protocol.name') ??
      valueAt(filter, 'preset.name') ??
      valueAt(filter, 'protocolNumber');
    return {
      ...storeMapped(body, {
        ...PLAIN,
        description: 'description',
        action: 'action.type',
        create_allow_respond: 'action.allowReturnTraffic',
        connection_states: 'connectionStateFilter',
      }),
      source: storeSide(body.source, site),
      destination: storeSide(body.destination, site),
      schedule: before?.schedule ?? { mode: 'ALWAYS' },
      ip_version: version === 'IPV4_AND_IPV6' ? 'BOTH' : version,
      protocol: textOf(protocol).toLowerCase() || 'all',
      match_opposite_protocol: valueAt(filter, 'matchOpposite'),
      connection_state_type: itemsIn(body.connectionStateFilter).length > 0 ? 'CUSTOM' : 'ALL',
    };
  },
};

function showProtocol({
  protocol,
  match_opposite_protocol: matchOpposite,
}: Fields): Row | undefined {
  if (protocol === 'all') return undefined;
  if (protocol === 'tcp_udp') return { type: 'PRESET', preset: { name: 'TCP_UDP' } };
  if (Number(protocol))
    return { type: 'PROTOCOL_NUMBER', protocolNumber: Number(protocol), matchOpposite };
  return {
    type: 'NAMED_PROTOCOL',
    protocol: { name: textOf(protocol).toUpperCase() },
    matchOpposite,
  };
}
