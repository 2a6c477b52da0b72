import { sortBy } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { given } from '../../core/index.js';
import {
  ANY_FLOW,
  ANY_PORT,
  difference,
  GENERATED_INDEX,
  intersection,
  IPV4,
  IPV6,
  isSwitched,
  overlap,
  reversed,
  type Rule,
  type SiteModel,
  sizeOf,
  union,
  zoneOf,
  zonePair,
} from '../../model/index.js';
import { formatAddresses } from '../words/address-text.js';
import { type Blocked, exceptionFor, type Remedy, REPLY_STATES, type Side } from './exception.js';

// The call that makes an exception in each kind of rule list. Undefined where no rule can name it.

export function allowPolicy(blocked: Blocked): Remedy | undefined {
  const { view, part } = blocked;
  const { name, from, to, protocol, ports, states, position, rule, note } = exceptionFor(blocked);
  if ([from, to].some(({ listed, isDelegated }) => listed && isDelegated)) return undefined;
  const [source, destination] = [zoneOf(view.model, from), zoneOf(view.model, to)];
  const networksOf = ({ listed, network, isGateway }: Side): string[] | undefined =>
    network && !listed && !isGateway ? [network.name] : undefined;
  const args = given({
    name,
    action: 'allow',
    source_zone: source.name,
    destination_zone: destination.name,
    source_network_ids: networksOf(from),
    source_addresses: from.listed,
    destination_network_ids: networksOf(to),
    destination_addresses: to.listed,
    protocol,
    destination_ports: ports,
    ip_version: part.isIpv6 ? 'IPV6' : 'IPV4',
    connection_states: states,
    position,
  });
  const getsReturnPolicy =
    !states &&
    !protocol.startsWith('icmp') &&
    ![source, destination].some(({ kind }) => kind === 'external' || kind === 'gateway');
  const replies: Rule = {
    ...rule,
    chain: zonePair(destination, source),
    index: GENERATED_INDEX,
    flows: reversed(rule.flows),
    states: REPLY_STATES,
  };
  const added = [
    { ...rule, chain: zonePair(source, destination) },
    ...(getsReturnPolicy ? [replies] : []),
  ];
  return {
    calls: [{ tool: 'create_firewall_policy', arguments: args }],
    apply: withPolicies(added),
    note,
  };
}

export function allowLegacyRule(blocked: Blocked): Remedy | undefined {
  const { part, hop } = blocked;
  const { name, from, to, protocol, ports, states, position, rule, note } = exceptionFor(blocked);
  if (from.isDelegated || to.isDelegated) return undefined;
  // A legacy rule takes one address, subnet or range for each side, and a network only for IPv4.
  const choices = (prefix: string, { listed, network, isGateway }: Side): Fields[] => {
    if (!listed && (!network || isGateway)) return [{}];
    if (!listed && !part.isIpv6) return [{ [`${prefix}_networkconf_id`]: network?.name }];
    const addresses = listed ?? formatAddresses(intersection(network?.addresses ?? [], IPV6));
    return addresses.map((text) => ({ [`${prefix}_address`]: text }));
  };
  const common = { name, ruleset: hop.name, action: 'accept', protocol, dst_port: ports };
  const calls = choices('src', from).flatMap((source) =>
    choices('dst', to).map((destination) => ({
      tool: 'create_firewall_rule',
      arguments: given({
        ...common,
        ...source,
        ...destination,
        connection_states: states,
        position,
      }),
    })),
  );
  const apply = (model: SiteModel): SiteModel => ({
    ...model,
    legacyRules: [{ ...rule, chain: hop.name }, ...model.legacyRules],
  });
  return { calls, apply, note };
}

/** A switch keeps no state, so an exception for replies lets new connections through too. */
export function allowAclRule(blocked: Blocked): Remedy | undefined {
  const { view, part, hop } = blocked;
  const { name, from, to, protocol, rule } = exceptionFor(blocked);
  const isMacRule = !view.model.ipAcls.some(({ id }) => id === hop.rule.id);
  const { states } = hop.rule;
  const common = { name, action: 'ALLOW', position: 'first' };
  if (isMacRule) {
    const [source, destination] = [from.macs, to.macs];
    if (!from.network || !isSwitched(from, to) || !source || !destination) return undefined;
    const added = {
      ...rule,
      states,
      chain: from.network.id,
      flows: ANY_FLOW,
      source: { macs: source },
      destination: { macs: destination },
    };
    return {
      calls: [
        {
          tool: 'create_acl_rule',
          arguments: { ...common, network: from.network.name, source, destination },
        },
      ],
      apply: (model) => ({ ...model, macAcls: [added, ...model.macAcls] }),
      note: 'A rule on MAC addresses opens all ports between the two hosts.',
    };
  }
  const [source, destination] = [from, to].map(
    ({ listed, network, isGateway }) =>
      listed ??
      (network &&
        formatAddresses(
          intersection(isGateway ? network.gatewayAddresses : network.addresses, IPV4),
        )),
  );
  // ACL rules take no ranges.
  if (part.isIpv6 || [source, destination].flat().some((text) => text?.includes('-')))
    return undefined;
  const { destinationPort } = rule.flows;
  const isNarrow = ['tcp', 'udp'].includes(protocol);
  const ports =
    isNarrow && sizeOf(destinationPort) === 1n ? [Number(destinationPort[0]?.[0])] : undefined;
  const args = given({
    ...common,
    source,
    destination,
    protocol: isNarrow ? protocol.toUpperCase() : undefined,
    destination_ports: ports,
  });
  return {
    calls: [{ tool: 'create_acl_rule', arguments: args }],
    apply: (model) => ({ ...model, ipAcls: [{ ...rule, states }, ...model.ipAcls] }),
    note: ports ? undefined : `The ACL rule '${name}' opens all ports in its direction.`,
  };
}

/** For some ports of one host. An outside port that is taken gives way to the next free one. */
export function forwardPort(blocked: Blocked): Remedy | undefined {
  const { model } = blocked.view;
  const { name, from, to, protocol, ports, rule, note } = exceptionFor(blocked);
  const [src = 'any', ...otherSources] = from.listed ?? [];
  if (!ports || sizeOf(to.addresses) > 1n || otherSources.length > 0) return undefined;
  const { destinationPort } = rule.flows;
  const taken = union(
    model.redirects
      .filter(
        ({ flows }) =>
          overlap(flows.protocol, rule.flows.protocol) &&
          overlap(flows.destination, model.wanAddresses),
      )
      .map(({ flows }) => flows.destinationPort),
  );
  const isTaken = overlap(taken, destinationPort);
  const [free] =
    difference(ANY_PORT, taken).find(([first]) => first > (destinationPort[0]?.[0] ?? 0n)) ?? [];
  if (isTaken && (sizeOf(destinationPort) > 1n || !free)) return undefined;
  const args = {
    name,
    fwd: to.listed?.join(),
    fwd_port: ports,
    dst_port: isTaken ? `${free}` : ports,
    proto: protocol,
    src,
  };
  const chain = zonePair(zoneOf(model, from), zoneOf(model, to));
  return {
    calls: [{ tool: 'create_port_forward', arguments: args }],
    apply:
      model.zones.length > 0
        ? withPolicies([{ ...rule, chain, index: GENERATED_INDEX }])
        : (legacy) => ({ ...legacy, forwards: [...legacy.forwards, rule] }),
    note,
  };
}

function withPolicies(added: readonly Rule[]): (model: SiteModel) => SiteModel {
  return (model) => ({ ...model, policies: sortBy([...added, ...model.policies], ['index']) });
}
