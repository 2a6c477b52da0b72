import { sortBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import type { Fields } from '../../../index.js';
import { given } from '../core/index.js';
import { builtIn } from '../model/built-in-rules.js';
import {
  ANY_FLOW,
  ANY_PORT,
  difference,
  type Endpoint,
  type Flows,
  type Hop,
  intersection,
  IPV4,
  IPV6,
  isOutside,
  overlap,
  type Ranges,
  reversed,
  type Rule,
  type SiteModel,
  TCP_AND_UDP,
  union,
  type Zone,
  zonePair,
} from '../model/index.js';
import { hostAt, internetEnd } from './ends.js';
import type { Part, Question } from './parts.js';
import { PROTOCOLS } from './service.js';
import type { SiteView } from './site-view.js';
import { describeServices, formatAddresses, formatNumbers, sizeOf } from './words.js';

// The narrowest rule that lets some blocked connections through, for each kind of rule list.

export interface Remedy {
  readonly calls: readonly { readonly tool: string; readonly arguments: Fields }[];
  /** The model as the calls would leave it, as far as this question goes. */
  readonly apply: (model: SiteModel) => SiteModel;
  readonly note?: string;
}

/** Parts that stop in one list, between the same two places. */
export interface Blocked {
  readonly view: SiteView;
  readonly question: Question;
  readonly parts: readonly Part[];
  /** The first of them, and where it stops. */
  readonly part: Part;
  readonly hop: Hop;
  /** Which remedy of the question this is, from 1. */
  readonly number: number;
}

/** The packets to let through, as the tools take them. */
interface Exception {
  readonly name: string;
  readonly from: Endpoint;
  readonly to: Endpoint;
  readonly protocol: string;
  /** Empty for all. */
  readonly ports: string;
  readonly states?: string[];
  readonly rule: Rule;
  readonly note?: string;
}

const REPLY_STATES = ['established', 'related'] as const;
/** Behind the user's own policies, where the console puts those that it generates. */
const GENERATED_INDEX = 29_999;

export function policyException(blocked: Blocked): Remedy {
  const { view, part } = blocked;
  const { name, from, to, protocol, ports, states, rule, note } = exceptionFor(blocked);
  const [source, destination] = [zoneOf(view.model, from), zoneOf(view.model, to)];
  const side = (prefix: string, end: Endpoint): Fields => {
    if (isWhole(view, end) && end.network && !end.isGateway)
      return { [`${prefix}_network_ids`]: [end.network.name] };
    return isWhole(view, end) ? {} : { [`${prefix}_addresses`]: formatAddresses(end.addresses) };
  };
  const args = given({
    name,
    action: 'allow',
    source_zone: source.name,
    destination_zone: destination.name,
    ...side('source', from),
    ...side('destination', to),
    protocol,
    destination_ports: ports,
    ip_version: part.isIpv6 ? 'IPV6' : 'IPV4',
    connection_states: states,
    position: 'first',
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

export function legacyException(blocked: Blocked): Remedy {
  const { view, part, hop } = blocked;
  const { name, from, to, protocol, ports, states, rule, note } = exceptionFor(blocked);
  // A legacy rule takes one address, subnet or range for each side.
  const choices = (prefix: string, end: Endpoint): Fields[] => {
    if (!isWhole(view, end))
      return formatAddresses(end.addresses).map((text) => ({ [`${prefix}_address`]: text }));
    if (!end.network || end.isGateway) return [{}];
    const [subnet] = formatAddresses(intersection(end.network.addresses, IPV6));
    return [
      part.isIpv6
        ? { [`${prefix}_address`]: subnet }
        : { [`${prefix}_networkconf_id`]: end.network.name },
    ];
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
        position: 'first',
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
export function aclException(blocked: Blocked): Remedy | string {
  const { view, part, hop } = blocked;
  const { name, from, to, protocol, rule } = exceptionFor(blocked);
  const network = view.model.networks.find(({ id }) => id === hop.rule.chain);
  const sideOf = (end: Endpoint): readonly string[] | undefined =>
    network ? end.macs : formatAddresses(end.addresses).filter((text) => !text.includes('-'));
  const [source, destination] = [sideOf(from), sideOf(to)];
  if (
    !source?.length ||
    !destination?.length ||
    (part.isIpv6 && !network) ||
    from.network !== to.network
  ) {
    const call = {
      tool: 'update_acl_rule',
      arguments: { id: hop.rule.id, updates: { enabled: false } },
    };
    const isOther = ({ id }: Rule): boolean => id !== hop.rule.id;
    return {
      calls: [call],
      apply: (model) => ({
        ...model,
        macAcls: model.macAcls.filter(isOther),
        ipAcls: model.ipAcls.filter(isOther),
      }),
      note: 'Switching the ACL rule off opens all that it blocks.',
    };
  }
  const { destinationPort } = rule.flows;
  const isNarrow = !network && ['tcp', 'udp'].includes(protocol);
  const ports =
    isNarrow && sizeOf(destinationPort) === 1n ? [Number(destinationPort[0]?.[0])] : undefined;
  const args = given({
    name,
    action: 'ALLOW',
    source,
    destination,
    network: network?.name,
    protocol: isNarrow ? protocol.toUpperCase() : undefined,
    destination_ports: ports,
    position: 'first',
  });
  const added = {
    ...rule,
    states: hop.rule.states,
    ...(network && {
      flows: ANY_FLOW,
      source: { macs: source },
      destination: { macs: destination },
    }),
  };
  return {
    calls: [{ tool: 'create_acl_rule', arguments: args }],
    apply: (model) =>
      network
        ? { ...model, macAcls: [added, ...model.macAcls] }
        : { ...model, ipAcls: [added, ...model.ipAcls] },
    note: ports ? undefined : 'The ACL rule opens all ports between the two hosts.',
  };
}

/** Undefined unless the question is about some ports of one host. */
export function portForward(blocked: Blocked): Remedy | undefined {
  const { view } = blocked;
  const { name, from, to, protocol, ports, rule, note } = exceptionFor(blocked);
  const sources = isWhole(view, from) ? ['any'] : formatAddresses(from.addresses);
  if (!ports || sizeOf(to.addresses) > 1n || sources.length > 1) return undefined;
  const { destinationPort } = rule.flows;
  const taken = union(
    view.model.redirects
      .filter(
        ({ flows }) =>
          overlap(flows.protocol, rule.flows.protocol) &&
          overlap(flows.destination, view.model.wanAddresses),
      )
      .map(({ flows }) => flows.destinationPort),
  );
  const isTaken = overlap(taken, destinationPort);
  const free = difference(ANY_PORT, taken).find(
    ([first]) => first > (destinationPort[0]?.[0] ?? 0n),
  )?.[0];
  if (isTaken && (sizeOf(destinationPort) > 1n || !free)) return undefined;
  const args = {
    name,
    fwd: formatAddresses(to.addresses).join(),
    fwd_port: ports,
    dst_port: isTaken ? `${free}` : ports,
    proto: protocol,
    src: sources.join(),
  };
  const chain =
    view.model.zones.length > 0 && zonePair(zoneOf(view.model, from), zoneOf(view.model, to));
  return {
    calls: [{ tool: 'create_port_forward', arguments: args }],
    apply: chain
      ? withPolicies([{ ...rule, chain, index: GENERATED_INDEX }])
      : (model) => ({ ...model, forwards: [...model.forwards, rule] }),
    note,
  };
}

function exceptionFor({ view, question, parts, part, number }: Blocked): Exception {
  const delivered = parts.map(({ flows, redirect }) => redirect?.delivered ?? flows);
  const all = (field: keyof Flows): Ranges => union(delivered.map((flows) => flows[field]));
  const [protocol = 'all', protocols = ANY_FLOW.protocol] =
    sortBy([...PROTOCOLS], [([, set]) => sizeOf(set)]).find(
      ([, set]) => difference(all('protocol'), set).length === 0,
    ) ?? [];
  const hasPorts = isEqual(intersection(protocols, TCP_AND_UDP), protocols) && !part.stopsReply;
  const destinationPort = hasPorts ? all('destinationPort') : ANY_PORT;
  const client = { ...part.from, addresses: all('source') };
  const server = { ...(part.redirect?.to ?? part.to), addresses: all('destination') };
  const [from, to] = part.stopsReply ? [server, client] : [client, server];

  const [opener, target] = [question.from, question.to].map(({ label }) =>
    label.replace(/ \([^(]*\)$/, '').slice(0, 40),
  );
  const service = describeServices([{ protocol: protocols, destinationPort }]).slice(0, 20);
  const purpose = part.stopsReply
    ? `replies of ${target} to ${opener}`
    : `${opener} to ${target} on ${service}`;
  const name = `Allow ${purpose}${number > 1 ? ` (${number})` : ''}`;
  const flows = {
    ...ANY_FLOW,
    protocol: protocols,
    destinationPort,
    source: from.addresses,
    destination: to.addresses,
  };
  const mayMove = [client, server].some(({ addresses }) => {
    const host =
      sizeOf(addresses) === 1n ? hostAt(view, formatAddresses(addresses).join()) : undefined;
    return host?.kind === 'client' && !host.record.use_fixedip;
  });
  return {
    name,
    from,
    to,
    protocol: protocol === 'icmp' && part.isIpv6 ? 'icmpv6' : protocol,
    ports: isEqual(destinationPort, ANY_PORT) ? '' : formatNumbers(destinationPort).join(),
    states: part.stopsReply ? REPLY_STATES.map((state) => state.toUpperCase()) : undefined,
    rule: builtIn(name, 'allow', { flows, ...(part.stopsReply && { states: REPLY_STATES }) }),
    note: mayMove
      ? 'A client here has no reserved address. Reserve it with create_static_dhcp_lease, or the rule may stop fitting.'
      : undefined,
  };
}

/** Whether these are all the hosts of their place, in one IP version. The gateway is one host. */
function isWhole(view: SiteView, end: Endpoint): boolean {
  if (end.isGateway) return true;
  const { network, addresses } = end;
  const whole = network
    ? difference(network.addresses, network.gatewayAddresses)
    : union(internetEnd(view).endpoints.map((each) => each.addresses));
  const ofVersion = intersection(whole, overlap(addresses, IPV6) ? IPV6 : IPV4);
  return difference(ofVersion, addresses).length === 0;
}

function zoneOf({ zones }: SiteModel, end: Endpoint): Zone {
  const kind = end.isGateway ? 'gateway' : isOutside(end) ? 'external' : 'internal';
  return (
    (end.isGateway ? undefined : end.network?.zone) ??
    zones.find((zone) => zone.kind === kind) ?? { id: kind, name: kind, kind }
  );
}

function withPolicies(added: readonly Rule[]): (model: SiteModel) => SiteModel {
  return (model) => ({ ...model, policies: sortBy([...added, ...model.policies], ['index']) });
}
