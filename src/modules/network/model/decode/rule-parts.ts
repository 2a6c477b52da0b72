import { type Fields, isFields, itemsIn, numberOf, textOf } from '../../../../common/json.js';
import {
  ANY_ADDRESS,
  ANY_PORT,
  ANY_PROTOCOL,
  ICMP,
  ICMPV6,
  TCP,
  TCP_AND_UDP,
  UDP,
} from '../flows.js';
import { difference, intersection, range, type Ranges } from '../ranges.js';
import { type HostFilter, type Rule, STATES } from '../site-model.js';
import { addressesIn, type NamedRecords, portsIn, textsIn } from './named-records.js';
import { decodeSchedule } from './schedule.js';

// What the decoders of every kind of rule share. A condition that cannot be read matches
// everything and leaves a doubt, so that the rule is never passed over.

/** One condition on one side of a rule. */
export interface Condition extends HostFilter {
  readonly addresses?: Ranges;
  readonly ports?: Ranges;
  readonly doubt?: string;
}

interface RuleParts
  extends
    Pick<Rule, 'type' | 'chain' | 'action'>,
    Partial<Pick<Rule, 'states' | 'origin' | 'allowsReplies' | 'sendsTo' | 'undecided'>> {
  readonly index?: unknown;
  readonly schedule?: unknown;
  /** The addresses of its IP version, if it has only one. */
  readonly version?: Ranges;
  readonly protocol?: unknown;
  readonly negatesProtocol?: unknown;
  /** All of a side's conditions must hold. */
  readonly source: readonly Condition[];
  readonly destination: readonly Condition[];
  readonly doubts?: readonly (string | false | undefined)[];
}

const PROTOCOLS = new Map(
  Object.entries({
    '': ANY_PROTOCOL,
    all: ANY_PROTOCOL,
    tcp: TCP,
    udp: UDP,
    tcp_udp: TCP_AND_UDP,
    tcp_and_udp: TCP_AND_UDP,
    icmp: ICMP,
    icmpv6: ICMPV6,
    'ipv6-icmp': ICMPV6,
    igmp: range(2),
    gre: range(47),
    esp: range(50),
    ah: range(51),
  }),
);

/** The fields that any record may have, and that decide nothing. */
const COMMON_FIELDS = `_id legacy_id external_id site_id attr_no_delete attr_no_edit attr_hidden_id
  name description enabled logging predefined origin_id origin_type setting_preference hits last_hit`;

export function ruleFrom(record: Fields, parts: RuleParts): Rule {
  const [source, destination] = [allOf(parts.source), allOf(parts.destination)];
  const { version = ANY_ADDRESS, states = STATES, doubts = [] } = parts;
  const { protocols, doubt } = protocolsOf(parts);
  const timing = decodeSchedule(parts.schedule);
  const hasPorts = source.ports ?? destination.ports;
  return {
    type: parts.type,
    id: textOf(record._id),
    name: textOf(record.name) || textOf(record.description),
    chain: parts.chain,
    index: numberOf(parts.index) ?? 0,
    action: parts.action,
    logs: record.logging === true,
    rejects: textOf(record.action).toUpperCase() === 'REJECT',
    flows: {
      protocol: hasPorts ? intersection(protocols, TCP_AND_UDP) : protocols,
      destinationPort: destination.ports ?? ANY_PORT,
      destination: destination.addresses ? intersection(destination.addresses, version) : version,
      source: source.addresses ? intersection(source.addresses, version) : version,
      sourcePort: source.ports ?? ANY_PORT,
    },
    states,
    source: hostFilterOf(source),
    destination: hostFilterOf(destination),
    doubt: [...doubts, source.doubt, destination.doubt, doubt].find(Boolean) || timing.doubt,
    undecided: parts.undecided?.length ? parts.undecided : undefined,
    schedule: timing.schedule,
    sendsTo: parts.sendsTo,
    isPredefined: record.predefined === true,
    origin: parts.origin,
    allowsReplies: parts.allowsReplies,
  };
}

/** Gives a doubt for a record that sets a field outside these names, which are separated by spaces. */
export function unknownFieldCheck(names: string): (record: Fields) => string | undefined {
  const known = new Set(`${COMMON_FIELDS} ${names}`.split(/\s+/));
  const isSet = (value: unknown): boolean =>
    Array.isArray(value) || isFields(value) ? Object.keys(value).length > 0 : !!value;
  return (record) => {
    const field = Object.keys(record).find((name) => !known.has(name) && isSet(record[name]));
    return field && `it has the unknown field ${field}`;
  };
}

/** No condition where the list is empty. */
export function byAddresses(list: unknown, negated?: unknown): Condition {
  const entries = textsIn(list);
  return entries.length > 0 ? within('addresses', addressesIn(entries), negated) : {};
}

/** No condition where the list is empty. */
export function byPorts(list: unknown, negated?: unknown): Condition {
  const entries = textsIn(list);
  return entries.length > 0 ? within('ports', portsIn(entries), negated) : {};
}

/** No condition where the list is empty. */
export function byMacs(list: unknown): Condition {
  const macs = textsIn(list).map((mac) => mac.toLowerCase());
  return macs.length > 0 ? { macs } : {};
}

/** No condition where the list is empty. A network that is gone has no hosts. */
export function byNetworks(named: NamedRecords, list: unknown, negated?: unknown): Condition {
  const ids = textsIn(list);
  if (ids.length === 0) return {};
  const networks = ids.flatMap((id) => named.networks.get(id) ?? []);
  if (networks.some(({ kind }) => kind === 'wan')) return { doubt: 'it matches by WAN' };
  return negated ? { exceptNetworks: networks } : { networks };
}

const UNDECIDED_TARGETS = new Map([
  ['REGION', 'region'],
  ['WEB', 'domain'],
  ['DOMAIN', 'domain'],
  ['APP', 'application'],
  ['APP_CATEGORY', 'application category'],
]);

/** For what addresses and ports do not show. */
export function byUndecided(target: unknown): Condition {
  return { doubt: `it matches by ${UNDECIDED_TARGETS.get(textOf(target)) ?? textOf(target)}` };
}

const UNDECIDED_LISTS = ['regions', 'web_domains', 'domains', 'app_ids', 'app_category_ids'];

/** The entries of these lists, so that an edit to one shows although the model cannot match them. */
export function undecidedIn(record: Fields, prefix = '', lists = UNDECIDED_LISTS): string[] {
  return lists
    .filter((list) => list in record)
    .flatMap((list) =>
      itemsIn(record[list]).map((entry) => `${prefix}${list} ${JSON.stringify(entry)}`),
    );
}

export function byGroup(
  named: NamedRecords,
  id: unknown,
  negated: { addresses?: unknown; ports?: unknown } = {},
): Condition {
  const group = named.groups.get(textOf(id));
  if (!group) return { doubt: 'it names a group that the site does not list' };
  const field = group.holdsPorts ? 'ports' : 'addresses';
  return within(field, group.members, negated[field]);
}

function within(field: 'addresses' | 'ports', set?: Ranges, negated?: unknown): Condition {
  if (!set) return { doubt: `its ${field} cannot be read` };
  return { [field]: negated ? difference(field === 'ports' ? ANY_PORT : ANY_ADDRESS, set) : set };
}

function allOf(conditions: readonly Condition[]): Condition {
  const both = (one?: Ranges, other?: Ranges): Ranges | undefined =>
    one && other ? intersection(one, other) : (one ?? other);
  // Field by field, since spreading objects of many shapes was a third of decoding a policy.
  return conditions.reduce(
    (all, next) => ({
      networks: next.networks ?? all.networks,
      exceptNetworks: next.exceptNetworks ?? all.exceptNetworks,
      macs: next.macs ?? all.macs,
      isUnauthorized: next.isUnauthorized ?? all.isUnauthorized,
      addresses: both(all.addresses, next.addresses),
      ports: both(all.ports, next.ports),
      doubt: all.doubt ?? next.doubt,
    }),
    {},
  );
}

function hostFilterOf({ networks, exceptNetworks, macs, isUnauthorized }: Condition): HostFilter {
  return { networks, exceptNetworks, macs, isUnauthorized };
}

function protocolsOf(parts: RuleParts): { protocols: Ranges; doubt?: string } {
  const name = textOf(parts.protocol).toLowerCase();
  const known = /^\d+$/.test(name) ? range(BigInt(name)) : PROTOCOLS.get(name);
  if (known) return { protocols: parts.negatesProtocol ? difference(ANY_PROTOCOL, known) : known };
  // To iptables, `ip` means every protocol. No other name can be TCP or UDP.
  const mayBeAny = parts.negatesProtocol || name === 'ip';
  return {
    protocols: mayBeAny ? ANY_PROTOCOL : difference(ANY_PROTOCOL, TCP_AND_UDP),
    doubt: `it matches by the protocol ${name}`,
  };
}
