import { minBy, sortBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import type { Fields } from '../../../../index.js';
import {
  ANY_FLOW,
  ANY_PORT,
  builtIn,
  difference,
  type Endpoint,
  type Flows,
  type Hop,
  intersection,
  IPV4,
  IPV6,
  isLate,
  isOutside,
  overlap,
  type Ranges,
  type Rule,
  type SiteModel,
  type SiteRecords,
  sizeOf,
  TCP_AND_UDP,
  union,
} from '../../model/index.js';
import { formatAddresses } from '../words/address-text.js';
import { hostAt } from '../ends.js';
import type { Part, Question } from '../parts.js';
import { PROTOCOLS } from '../service.js';
import { isDevice, type SiteView } from '../site/site-view.js';
import { describeServices, formatNumbers } from '../words/words.js';

export interface Remedy {
  readonly calls: readonly { readonly tool: string; readonly arguments: Fields }[];
  /** The model as the calls would leave it, as far as this question goes. */
  readonly apply?: (model: SiteModel) => SiteModel;
  /** In place of `apply`, for a call that changes one field of a record. */
  readonly edit?: (records: SiteRecords) => SiteRecords;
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
  /** The same list also blocks particular internet addresses, and should go on doing so. */
  readonly keepsBlocklist: boolean;
}

export interface Side extends Endpoint {
  /** Undefined for all of its network, the gateway or the internet. */
  readonly listed?: readonly string[];
  /** It lies in a delegated IPv6 prefix, whose addresses are not known. */
  readonly isDelegated: boolean;
}

/** The packets to let through, as the tools take them. */
export interface Exception {
  readonly name: string;
  readonly from: Side;
  readonly to: Side;
  readonly protocol: string;
  /** Empty for all. */
  readonly ports: string;
  readonly states?: string[];
  /** Undefined for the end of the user's own rules. */
  readonly position?: string;
  readonly rule: Rule;
  readonly note?: string;
}

export const REPLY_STATES = ['established', 'related'] as const;

/** The narrowest set of packets that a rule can name and that lets these parts through. */
export function exceptionFor({
  view,
  question,
  parts,
  part,
  number,
  keepsBlocklist,
}: Blocked): Exception {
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
    const host = hostAt(view, addresses);
    return host && !host.isReserved && !isDevice(view, host);
  });
  return {
    name,
    from: sideOf(from, question),
    to: sideOf(to, question),
    position: positionFor(parts, keepsBlocklist),
    protocol: protocol === 'icmp' && part.isIpv6 ? 'icmpv6' : protocol,
    ports: isEqual(destinationPort, ANY_PORT) ? '' : formatNumbers(destinationPort).join(),
    states: part.stopsReply ? REPLY_STATES.map((state) => state.toUpperCase()) : undefined,
    rule: builtIn(name, 'allow', { flows, ...(part.stopsReply && { states: REPLY_STATES }) }),
    note: mayMove
      ? 'A client here has no reserved address. Reserve it with create_static_dhcp_lease, or the rule may stop fitting.'
      : undefined,
  };
}

function sideOf(end: Endpoint, { from, to }: Question): Side {
  const { network, addresses } = end;
  const hosts = difference(network?.addresses ?? [], network?.gatewayAddresses ?? []);
  const ofVersion = intersection(hosts, overlap(addresses, IPV6) ? IPV6 : IPV4);
  const isWhole = isOutside(end)
    ? [from, to].some(({ kind }) => kind === 'internet')
    : end.isGateway === true || difference(ofVersion, addresses).length === 0;
  const isDelegated = !end.isGateway && overlap(addresses, network?.delegatedPrefix ?? []);
  return { ...end, listed: isWhole ? undefined : formatAddresses(addresses), isDelegated };
}

/** Beside a blocklist, an allow goes only as far ahead as it must. */
function positionFor(parts: readonly Part[], keepsBlocklist: boolean): string | undefined {
  if (!keepsBlocklist) return 'first';
  const blocks = parts.flatMap(({ decidedBy }) =>
    decidedBy?.isPredefined === false ? decidedBy : [],
  );
  // The end of the user's first section is already ahead of a block at 40000 and up.
  const first = minBy(
    blocks.filter((block) => block.type.startsWith('firewall_') && !isLate(block)),
    ({ index }) => index,
  );
  return first && `before ${first.id}`;
}
