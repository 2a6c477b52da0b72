import { type Fields, isFields } from '../../../../index.js';
import { type Draft, formats, ip, refuse, valuesAt } from '../../core/index.js';

const FIELDS = [
  'name',
  'description',
  'enabled',
  'loggingEnabled',
  'action',
  'source',
  'destination',
  'ipProtocolScope',
  'connectionStateFilter',
  'ipsecFilter',
  'schedule',
];

/** The part that each type of traffic filter must hold. */
const PARTS: Readonly<Record<string, string>> = {
  NETWORK: 'networkFilter.networkIds',
  IP_ADDRESS: 'ipAddressFilter.type',
  PORT: 'portFilter.type',
  MAC_ADDRESS: 'macAddressFilter.macAddresses',
};

/** Refuses in the preview what the Integration API would refuse in the write. */
export function validatePolicy({ after, changes }: Draft): void {
  const stray = Object.keys(after).find((field) => changes(field) && !FIELDS.includes(field));
  if (stray) refuse(`A policy has no field ${stray}. It has ${FIELDS.join(', ')}.`);
  requireOneOf(after, 'action.type', 'ALLOW', 'BLOCK', 'REJECT');
  const version = requireOneOf(after, 'ipProtocolScope.ipVersion', 'IPV4', 'IPV6', 'IPV4_AND_IPV6');
  if (has(after, 'action.type', 'ALLOW') !== has(after, 'action.allowReturnTraffic')) {
    refuse('action.allowReturnTraffic is needed with ALLOW, and only with it.');
  }
  const protocol = valuesAt(after, 'ipProtocolScope.protocolFilter.protocol.name')
    .join()
    .toUpperCase();
  const needed = { ICMP: 'IPV4', ICMPV6: 'IPV6' }[protocol];
  if (needed && version !== needed)
    refuse(`Protocol ${protocol.toLowerCase()} needs ip_version ${needed}.`);
  for (const side of ['source', 'destination']) validateSide(after, side, version);
}

/** The v2 form takes its ports as one string, and addresses either listed or as a group. */
export function validatePrivatePolicy({ after }: Draft): void {
  for (const side of ['source', 'destination']) {
    const held = isFields(after[side]) ? after[side] : refuse(`A policy needs a ${side}.`);
    const needed = [
      held.matching_target === 'IP' &&
        (held.matching_target_type === 'OBJECT' ? 'ip_group_id' : 'ips'),
      held.port_matching_type === 'OBJECT' && 'port_group_id',
    ];
    const missing = needed.find((field) => field && !has(held, field));
    if (missing) refuse(`${side} needs ${missing}.`);
    if (held.port_matching_type === 'SPECIFIC' && typeof held.port !== 'string') {
      refuse(`${side}.port must be one string, such as "53,853".`);
    }
  }
}

function validateSide(policy: Fields, side: string, version: string): void {
  const held = policy[side];
  if (!isFields(held) || !held.zoneId) refuse(`${side} needs a zoneId.`);
  const stray = Object.keys(held).find((field) => !['zoneId', 'trafficFilter'].includes(field));
  if (stray)
    refuse(`${side} has no field ${stray}. Networks, addresses and ports go in its trafficFilter.`);

  const filter = `${side}.trafficFilter`;
  const part = PARTS[valuesAt(policy, `${filter}.type`).join()];
  if (part && !has(policy, `${filter}.${part}`)) refuse(`${filter} needs ${part}.`);
  for (const list of [`${filter}.ipAddressFilter`, `${filter}.portFilter`]) {
    const entries = has(policy, `${list}.type`, 'TRAFFIC_MATCHING_LIST')
      ? 'trafficMatchingListId'
      : 'items.type';
    if (has(policy, `${list}.type`) && !has(policy, `${list}.${entries}`))
      refuse(`${list} needs ${entries}.`);
  }
  const foreign = ['value', 'start']
    .flatMap((field) => valuesAt(policy, `${filter}.ipAddressFilter.items.${field}`))
    .find((address) => !version.includes(ip.parseSpan(address)?.family.toUpperCase() ?? '?'));
  if (foreign) refuse(`${foreign} is not an address of ip_version ${version}.`);
}

function has(policy: Fields, path: string, value?: string): boolean {
  return valuesAt(policy, path).some((held) => held === (value ?? held));
}

function requireOneOf(policy: Fields, path: string, ...choices: string[]): string {
  const held = valuesAt(policy, path).join();
  return formats.format(`one of ${choices.join(', ')}`, () =>
    choices.find((choice) => choice === held),
  )(held, path);
}
