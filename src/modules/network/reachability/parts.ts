import { partition } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import { memoizeWeakly } from '../../../internal.js';
import {
  difference,
  type Endpoint,
  ICMP,
  ICMPV6,
  intersection,
  IPV6,
  isOutside,
  type Outcome,
  overlap,
  type Ranges,
  type Reach,
  reach,
  type Service,
  type SiteModel,
  sizeOf,
  TCP_AND_UDP,
  union,
} from '../model/index.js';
import { type End, PUBLIC_ADDRESSES } from './ends.js';
import { gatewayAsTarget, gatewayToward } from './lockout/gateway-places.js';

export interface Question {
  readonly from: End;
  readonly to: End;
  readonly service: Service;
}

/** What becomes of some of a question's connections, all between the same two places. */
export interface Part extends Outcome {
  readonly isIpv6: boolean;
  /** NAT sends them to another host, so they count as blocked on their way to this one. */
  readonly isDiverted?: boolean;
  /** That other host answers, so to the sender the connection seems to work. */
  readonly isAnsweredElsewhere?: boolean;
}

const EITHER_ICMP = union([ICMP, ICMPV6]);

const withoutForwards = memoizeWeakly((model: SiteModel): SiteModel => ({
  ...model,
  redirects: model.redirects.filter(({ type }) => type === 'nat_rule'),
}));

export function partsOf(model: SiteModel, { from, to, service }: Question): Part[] {
  const servers = to.kind === 'gateway' ? gatewayAsTarget(model, to.endpoints) : to.endpoints;
  return servers.flatMap((server) => {
    const clients =
      from.kind === 'gateway' ? gatewayToward(from.endpoints, server) : from.endpoints;
    return clients.flatMap((client) => {
      if (client.isGateway && server.isGateway) return [];
      if (to.kind !== 'gateway') return partsBetween(model, client, server, service);
      // From outside only its public addresses count. From inside, a forward says nothing of it.
      if (isOutside(client)) {
        const addresses = server.network
          ? intersection(server.addresses, PUBLIC_ADDRESSES)
          : server.addresses;
        return partsBetween(model, client, { ...server, addresses }, service);
      }
      return partsBetween(server.network ? model : withoutForwards(model), client, server, service);
    });
  });
}

function partsBetween(model: SiteModel, from: Endpoint, to: Endpoint, service: Service): Part[] {
  return reach(model, [from], [to], service).outcomes.flatMap((outcome) => {
    const { flows, redirect } = outcome;
    const isIpv6 = overlap(flows.source, IPV6);
    // Each IP version has its own ICMP, and people call both by one name.
    const hasIcmp = overlap(flows.protocol, isIpv6 ? ICMPV6 : ICMP);
    const protocol = union([difference(flows.protocol, EITHER_ICMP), hasIcmp ? EITHER_ICMP : []]);
    if (protocol.length === 0) return [];
    const part = { ...outcome, flows: { ...flows, protocol }, isIpv6 };
    // What is sent to the WAN address is meant for whoever answers there.
    const isMeant = to.isGateway && (!to.network || redirect?.to.isGateway);
    const isDiverted = redirect && !isMeant && !overlap(redirect.to.addresses, flows.destination);
    if (!isDiverted) return part;
    const request = outcome.request.slice(
      0,
      outcome.request.findIndex(({ stage }) => stage === 'nat') + 1,
    );
    const diverted = {
      verdict: 'blocked',
      decidedBy: redirect.rule,
      doubts: [],
      stopsReply: false,
    } as const;
    const isAnsweredElsewhere = outcome.verdict === 'allowed';
    return {
      ...part,
      ...diverted,
      request,
      reply: [],
      assumptions: [],
      isDiverted,
      isAnsweredElsewhere,
    };
  });
}

/** Unknown if any part is, and if there is none. */
export function verdictOf(parts: readonly Part[]): Reach['verdict'] {
  const verdicts = new Set(parts.map(({ verdict }) => verdict));
  const [only = 'unknown'] = verdicts;
  return verdicts.has('unknown') ? 'unknown' : verdicts.size > 1 ? 'partial' : only;
}

/**
 * The parts as they would be if no rule in doubt matched. Undefined unless all those rules block, so
 * that no more than this can pass.
 */
export function withoutDoubts(parts: readonly Part[]): Part[] | undefined {
  const onlyBlocks = ({ doubts, isRedirected, redirect }: Part): boolean =>
    doubts.every(({ action }) => action === 'block') && (!isRedirected || !!redirect);
  const doubted = parts.filter(({ verdict }) => verdict === 'unknown');
  if (doubted.length === 0 || !doubted.every(onlyBlocks)) return undefined;
  return parts.map((part) =>
    part.verdict === 'unknown' ? { ...part, verdict: 'allowed', decidedBy: undefined } : part,
  );
}

/** Whether what passes is the exception. */
export function isMostlyBlocked(parts: readonly Part[]): boolean {
  const [allowed, blocked] = partition(parts, ({ verdict }) => verdict === 'allowed');
  return breadthOf(allowed) <= breadthOf(blocked);
}

const hosts = memoizeWeakly((addresses: Ranges) => Math.min(Number(sizeOf(addresses)), 256));

/** Roughly how many services and hosts the parts cover. It tells an exception from the rule. */
export function breadthOf(parts: readonly Part[]): number {
  return sumBy(parts, ({ flows }) => {
    const withPorts = sizeOf(intersection(flows.protocol, TCP_AND_UDP));
    const services = withPorts * sizeOf(flows.destinationPort) + sizeOf(flows.protocol) - withPorts;
    return Number(services) * hosts(flows.source) * hosts(flows.destination);
  });
}
