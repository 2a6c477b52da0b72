import { flatMapInTurns } from '../../../../internal.js';
import {
  addressesOf,
  difference,
  intersection,
  IPV4,
  IPV6,
  type Network,
  overlap,
  PRIVATE_ADDRESSES,
  range,
  type Rule,
  sizeOf,
  TCP_AND_UDP,
  union,
} from '../../model/index.js';
import { dnsServersByDhcp } from '../../networks/vlans/dhcp-options.js';
import { isBlocklist } from '../../reachability/blocklist.js';
import { gatewayEnd, internetEnd, networkEnd } from '../../reachability/ends.js';
import type { Part } from '../../reachability/parts.js';
import { describeRule, maySeeRule } from '../../reachability/words/rule-words.js';
import { networkRecord } from '../../reachability/site/site-view.js';
import { blockCall } from './block-call.js';
import { type Call, call, type Check, type Finding, type Review } from './check.js';
import {
  byRule,
  evidenceOf,
  innerNetworks,
  only,
  onPorts,
  openBetween,
  type Traffic,
} from './traffic.js';

/** Plain DNS, and DNS over TLS or QUIC. */
const DNS_PORTS = union([range(53), range(853)]);

export const ipv6Bypass: Check = {
  id: 'ipv6_bypass',
  shows: ['list_networks', 'list_firewall_zones'],
  needs: 'all',
  async run(review) {
    const dualStack = innerNetworks(review)
      .filter(({ addresses }) => overlap(addresses, IPV6))
      .map((network) => networkEnd(review, network));
    const targets = [...dualStack, internetEnd(review), gatewayEnd(review)];
    const blocked = await flatMapInTurns(dualStack, (from) =>
      targets
        .filter((to) => to !== from)
        .map((to) => ({ from, to, parts: review.between(from, to).filter(isBlockedInIpv4Alone) })),
    );
    const rules = byRule(blocked, ({ decidedBy }) => decidedBy);
    return flatMapInTurns(rules, ([rule, traffic]): Finding[] => {
      const open = traffic
        .map((each) => sameInIpv6(review, each))
        .filter(({ parts }) => parts.length > 0);
      if (open.length === 0) return [];
      const isVisible = maySeeRule(review, rule);
      return [
        {
          severity: 'medium',
          subject: describeRule(review, rule),
          finding: 'It blocks only IPv4, and the same traffic passes over IPv6.',
          evidence: isVisible ? evidenceOf(review, open) : [],
          fix: isVisible ? inBothVersions(review, rule, open) : undefined,
          advice: 'Block it for IPv6 too, or switch IPv6 off in these networks.',
        },
      ];
    });
  },
};

export const dnsBypass: Check = {
  id: 'dns_bypass',
  shows: ['list_networks', 'list_firewall_zones', 'list_content_filters'],
  needs: 'all',
  run: (review) => flatMapInTurns(innerNetworks(review), (network) => dnsFindings(review, network)),
};

/** A list of IPv4 addresses on the internet has no counterpart in IPv6. */
function isBlockedInIpv4Alone({
  verdict,
  isIpv6,
  decidedBy: rule,
  stopsReply,
  isDiverted,
  flows,
  to,
}: Part): boolean {
  if (verdict !== 'blocked' || isIpv6 || stopsReply || isDiverted || !rule) return false;
  const isOwn = !rule.isPredefined || rule.origin === 'no-internet';
  const isIpv4Only = !overlap(rule.flows.source, IPV6) || !overlap(rule.flows.destination, IPV6);
  const isOutward = !to.network && !to.isGateway;
  return isOwn && isIpv4Only && !(isOutward && isBlocklist(flows.destination));
}

function sameInIpv6(review: Review, { from, to, parts }: Traffic): Traffic {
  const open = only(openBetween(review, from, to), ({ isIpv6 }) => isIpv6);
  const alike = parts.flatMap(
    ({ flows }) =>
      onPorts(open, flows.destinationPort, intersection(flows.protocol, TCP_AND_UDP)).parts,
  );
  return { from, to, parts: alike };
}

function inBothVersions(review: Review, rule: Rule, [first]: readonly Traffic[]): Call | undefined {
  const from = first?.from.endpoints[0]?.network;
  if (rule.origin === 'no-internet' && from) {
    return blockCall(review, {
      name: `Block ${from.name} internet over IPv6`,
      from,
      to: 'internet',
      isIpv6Only: true,
    });
  }
  const namesNoAddress = [rule.flows.source, rule.flows.destination].every(
    (set) => sizeOf(set) === sizeOf(IPV4),
  );
  return rule.type === 'firewall_policy' && namesNoAddress
    ? call('update_firewall_policy', { policy: rule.id, updates: { ip_version: 'BOTH' } })
    : undefined;
}

/** Only where the site chose a resolver for the network: elsewhere there is nothing to bypass. */
function dnsFindings(review: Review, network: Network): Finding[] {
  const servers = dnsServersByDhcp(networkRecord(review, network));
  const hosts = servers.map((server) => difference(addressesOf(server), network.gatewayAddresses));
  const hasOwnResolver = overlap(hosts[0] ?? [], PRIVATE_ADDRESSES);
  const filter = review.model.dnsFilters.find(({ source }) =>
    source.networks?.some(({ id }) => id === network.id),
  );
  if (!hasOwnResolver && !filter) return [];

  const open = onPorts(
    openBetween(review, networkEnd(review, network), internetEnd(review)),
    DNS_PORTS,
  );
  // The resolver must get out itself, and an allow for a few chosen servers is no bypass.
  const traffic = only(
    open,
    ({ flows }) => sizeOf(flows.source) > 16n && sizeOf(flows.destination) > 256n,
  );
  if (traffic.parts.length === 0) return [];
  const holdsResolver = overlap(union(hosts), network.addresses);
  const name = `Block outside DNS for ${network.name}`;
  return [
    {
      severity: 'low',
      subject: `network '${network.name}'`,
      finding: 'Its clients can ask a DNS server of their own choice, and so pass its filtering.',
      evidence: [
        filter
          ? `Content filter '${filter.name}' covers it.`
          : `DHCP gives it the resolver ${servers[0]}.`,
        ...evidenceOf(review, [traffic]),
      ],
      fix: holdsResolver
        ? undefined
        : blockCall(review, {
            name,
            from: network,
            to: 'internet',
            protocol: 'tcp_udp',
            ports: '53,853',
          }),
      advice: holdsResolver
        ? 'Allow the resolver out on ports 53 and 853, then block them for the network.'
        : undefined,
    },
  ];
}
