import { sortBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { fieldsIn, itemsIn, numberOf, textOf, valueAt } from '../../../../index.js';
import { hasId } from '../../core/index.js';
import {
  decodeNamedRecords,
  isTargeted,
  type NamedRecords,
  objectTarget,
  qosTargets,
  trafficTargets,
} from '../../model/index.js';
import { bandwidthGroups } from '../../wifi/bandwidth/bandwidth-groups.js';
import { preview } from '../rules/findings.js';
import type { NextCall } from '../rules/rule.js';
import { CLIENT_THRESHOLDS } from '../rules/thresholds.js';
import {
  type Examination,
  portSettingsOf,
  type Problem,
  problem,
  type Subject,
} from './subject.js';

const MAX_SHOWN = 4;

/** A record that caps the client's speed. The rates are in kbit/s, as the console stores them. */
interface Limit {
  readonly type: string;
  readonly name: unknown;
  readonly down?: unknown;
  readonly up?: unknown;
  /** It caps only some applications or addresses. */
  readonly isSelective?: boolean;
  readonly schedule?: unknown;
  readonly next?: NextCall;
}

export function examineSpeedLimits(subject: Subject): Examination {
  const mbps = (kbps: unknown): number | undefined =>
    Math.max(0, numberOf(kbps) ?? 0) / 1000 || undefined;
  const all = [bandwidthGroup, guestPass, portLimit, qosRules, trafficRules, objectPolicies]
    .flatMap((find) => find(subject))
    .map(({ type, name, down, up, isSelective, schedule, next }) => ({
      next,
      type,
      name: textOf(name),
      download_mbps: mbps(down),
      upload_mbps: mbps(up),
      only_some_traffic: isSelective || undefined,
      only_at_times: (fieldsIn(schedule).mode ?? 'ALWAYS') !== 'ALWAYS' || undefined,
    }))
    .filter((limit) => limit.download_mbps ?? limit.upload_mbps);
  const limits = sortBy(all, [
    (limit) => Number(!!(limit.only_some_traffic ?? limit.only_at_times)),
    (limit) => limit.download_mbps ?? Infinity,
  ]);
  const problems = limits.slice(0, 1).map((limit): Problem => {
    const { type, name, download_mbps: down, upload_mbps: up, next } = limit;
    const rates = [down && `${down} Mbit/s down`, up && `${up} Mbit/s up`].filter(Boolean);
    const what = limit.only_some_traffic ? 'some of its traffic' : 'it';
    const when = limit.only_at_times ? ' at scheduled times' : '';
    const isLow = (down ?? Infinity) < CLIENT_THRESHOLDS.low_limit_mbps;
    return problem(
      'speed_limit',
      isLow && !limit.only_some_traffic && !limit.only_at_times ? 'warning' : 'info',
      `The ${type.replace('_', ' ').replace('qos', 'QoS')} '${name}' limits ${what} to ${rates.join(' and ')}${when}`,
      'Raise or lift the limit, unless it is meant. It may cover other clients too.',
      ...(next ? [next] : []),
    );
  });
  return {
    shown: {
      speed_limits: limits.slice(0, MAX_SHOWN).map((limit) => omit(limit, ['next'])),
      ...(limits.length > MAX_SHOWN && { speed_limits_not_shown: limits.length - MAX_SHOWN }),
    },
    problems,
  };
}

/** Access points enforce these. The client's own group outranks that of its Wi-Fi. */
function bandwidthGroup({ client, wlan, rows }: Subject): Limit[] {
  const id = client.usergroup_id || wlan?.usergroup_id || client.user_group_id_computed;
  return rows('bandwidth_groups')
    .filter((group) => !client.is_wired && hasId(bandwidthGroups, group, id))
    .map((group) => ({
      type: 'bandwidth_group',
      name: group.name,
      down: group.qos_rate_max_down,
      up: group.qos_rate_max_up,
      next: { tool: 'list_bandwidth_groups' },
    }));
}

function guestPass({ client, rows }: Subject): Limit[] {
  return rows('guest_passes')
    .filter(({ mac }) => mac === client.mac)
    .map((pass) => ({
      type: 'guest_pass',
      name: pass.authorized_by,
      down: pass.qos_rate_max_down,
      up: pass.qos_rate_max_up,
      next: preview('authorize_guest', { mac: client.mac }),
    }));
}

/** What leaves a port is what its client downloads. */
function portLimit(subject: Subject): Limit[] {
  const { name, egress_rate_limit_kbps_enabled, egress_rate_limit_kbps } = portSettingsOf(subject);
  if (!egress_rate_limit_kbps_enabled) return [];
  return [{ type: 'switch_port', name: name ?? subject.portIndex, down: egress_rate_limit_kbps }];
}

type Targets = (named: NamedRecords) => Parameters<typeof isTargeted>[0];

/** Only its own network matters, and its id will do for a caller who may not list networks. */
function isAmong(
  { client, network = { _id: client.network_id } }: Subject,
  targets: Targets,
): boolean {
  const named = decodeNamedRecords({ networks: [network] });
  return isTargeted(targets(named), named, {
    mac: textOf(client.mac),
    networkId: textOf(network._id),
  });
}

function qosRules(subject: Subject): Limit[] {
  return subject
    .rows('qos_rules')
    .filter(
      (rule) =>
        rule.enabled &&
        rule.objective !== 'PRIORITIZE' &&
        isAmong(subject, (named) => qosTargets(fieldsIn(rule.source), named)),
    )
    .map((rule) => {
      const { matching_target = 'ANY', port_matching_type = 'ANY' } = fieldsIn(rule.destination);
      return {
        type: 'qos_rule',
        name: rule.name,
        down: rule.download_limit_kbps,
        up: rule.upload_limit_kbps,
        isSelective: matching_target !== 'ANY' || port_matching_type !== 'ANY',
        schedule: rule.schedule,
        next: preview('update_qos_rule', { id: rule._id, updates: { enabled: false } }),
      };
    });
}

function trafficRules(subject: Subject): Limit[] {
  return subject
    .rows('traffic_rules')
    .filter(
      (rule) => rule.enabled && rule.action !== 'BLOCK' && valueAt(rule, 'bandwidth_limit.enabled'),
    )
    .filter((rule) => isAmong(subject, (named) => trafficTargets(rule, named)))
    .map((rule) => ({
      type: 'traffic_rule',
      name: rule.description,
      down: valueAt(rule, 'bandwidth_limit.download_limit_kbps'),
      up: valueAt(rule, 'bandwidth_limit.upload_limit_kbps'),
      isSelective: rule.matching_target !== 'INTERNET',
      schedule: rule.schedule,
      next: preview('toggle_traffic_rule', { rule_id: rule._id, enabled: false }),
    }));
}

function objectPolicies(subject: Subject): Limit[] {
  const groups = subject.rows('client_groups');
  const rate = (limit: unknown): unknown =>
    fieldsIn(limit).enabled ? fieldsIn(limit).limit : undefined;
  return subject.rows('object_policies').flatMap((policy) => {
    const qos = fieldsIn(policy.qos);
    if (!policy.enabled || !qos.enabled || qos.mode === 'PRIORITIZE') return [];
    // One at a time, so that a group that is gone does not hide the others.
    const targets: Targets = (named) =>
      itemsIn(policy.targets).map((each) =>
        objectTarget(policy.target_type, [each], groups, named),
      );
    if (!isAmong(subject, targets)) return [];
    const updates = { qos: { enabled: false } };
    return {
      type: 'object_policy',
      name: policy.name,
      down: rate(qos.download_limit),
      up: rate(qos.upload_limit),
      isSelective: qos.all_traffic === false,
      schedule: qos.schedule,
      next: preview('update_object_policy', { id: policy._id ?? policy.id, updates }),
    };
  });
}
