import {
  intersection,
  IPV4,
  IPV6,
  overlap,
  PRIVATE_ADDRESSES,
  range,
  type Ranges,
  type Rule,
  sizeOf,
  TCP,
  union,
} from '../../model/index.js';
import { gatewayEnd, internetEnd } from '../../reachability/ends.js';
import { MANAGEMENT_PORTS } from '../../reachability/management-ports.js';
import type { Part } from '../../reachability/parts.js';
import { describeRule, isVpnPort, maySeeRule } from '../../reachability/words/rule-words.js';
import { listed } from '../../reachability/words/words.js';
import { type Check, type Finding, type Severity, switchOff, type TrafficView } from './check.js';
import {
  byRule,
  evidenceOf,
  innerNetworks,
  onPorts,
  openBetween,
  openerOf,
  opensManyHosts,
  opensManyPorts,
  openTo,
  portsOf,
  type Traffic,
} from './traffic.js';

const portsFrom = (ports: readonly number[]): Ranges => union(ports.map((port) => range(port)));

/** Services that are not made to face the internet. */
const RISKY_SERVICES = Object.entries({
  FTP: [21],
  Telnet: [23],
  'Windows file sharing': [135, 137, 139, 445],
  SNMP: [161],
  'camera streams': [554],
  'a database': [1433, 1521, 3306, 5432, 6379, 9200, 11_211, 27_017],
  NFS: [2049],
  Docker: [2375],
  'Remote Desktop': [3389],
  VNC: [5900],
  printing: [631, 9100],
}).map(([name, ports]) => ({ name, ports: portsFrom(ports) }));

const SSH = range(22);
const DNS = range(53);

export const exposure: Check = {
  id: 'internet_exposure',
  shows: ['list_networks'],
  needs: 'all',
  run: exposuresOf,
};

/** One finding for each rule, forward or mapping through which the internet gets in. */
export function exposuresOf(review: TrafficView): Finding[] {
  const [internet, gateway] = [internetEnd(review), gatewayEnd(review)];
  const inside = openTo(review, internet, innerNetworks(review));
  const causeOf = (part: Part): Rule | undefined => {
    const opener = openerOf(part);
    // A forward is to blame only for what no rule of the user's would let in without it.
    return opener?.isPredefined === false ? opener : (part.through?.[0]?.rule ?? opener);
  };
  // A forward may also lead to the gateway itself, or to a host behind another router.
  const elsewhere = review
    .between(internet, gateway)
    .filter(
      ({ verdict, redirect }) =>
        verdict !== 'blocked' && redirect && (redirect.to.isGateway || !redirect.to.network),
    );
  return [
    ...byRule(inside, causeOf).map(([rule, traffic]) =>
      findingOf(review, rule, traffic, hostRisk(review, traffic)),
    ),
    ...byRule([openBetween(review, internet, gateway)], openerOf).map(([rule, traffic]) =>
      findingOf(review, rule, traffic, gatewayRisk(rule, traffic)),
    ),
    ...byRule(
      [{ from: internet, to: gateway, parts: elsewhere }],
      ({ redirect }) => redirect?.rule,
    ).map(([rule, traffic]) => {
      const delivered = traffic.map(asDelivered);
      const isToGateway = traffic[0]?.parts[0]?.redirect?.to.isGateway;
      return findingOf(
        review,
        rule,
        traffic,
        isToGateway ? gatewayRisk(rule, delivered) : hostRisk(review, delivered),
      );
    }),
  ];
}

function asDelivered(traffic: Traffic): Traffic {
  const parts = traffic.parts.map((part) => ({
    ...part,
    flows: part.redirect?.delivered ?? part.flows,
  }));
  return { ...traffic, parts };
}

type Risk = readonly [severity: Severity, what: string];

function hostRisk(review: TrafficView, traffic: readonly Traffic[]): Risk {
  const parts = traffic.flatMap((each) => each.parts);

  const ports = portsOf(traffic);
  const risky = RISKY_SERVICES.filter((service) => overlap(service.ports, ports));
  if (opensManyHosts(review, traffic)) return ['high', 'a whole network'];
  if (opensManyPorts(traffic)) return ['high', 'a wide range of ports of a host'];
  if (risky.length > 0) return ['high', listed(risky.map(({ name }) => name))];
  if (overlap(ports, SSH)) return ['medium', 'SSH'];
  const lacksForward = parts.some(
    ({ through, redirect, flows }) =>
      !through && !redirect && overlap(flows.destination, PRIVATE_ADDRESSES),
  );
  return ['low', lacksForward ? 'a service, should its packets reach the WAN port,' : 'a service'];
}

function gatewayRisk(rule: Rule, traffic: readonly Traffic[]): Risk {
  const isManaged = traffic.some((each) => onPorts(each, MANAGEMENT_PORTS, TCP).parts.length > 0);
  if (rule.isPredefined || isVpnPort(rule))
    return ['info', 'a service of the gateway, such as a VPN server,'];
  if (isManaged) return ['high', "the gateway's management"];
  return overlap(portsOf(traffic), DNS)
    ? ['high', "the gateway's DNS"]
    : ['medium', 'a port of the gateway'];
}

function findingOf(
  review: TrafficView,
  rule: Rule,
  traffic: readonly Traffic[],
  [risk, what]: Risk,
): Finding {
  const sources = union(traffic.flatMap(({ parts }) => parts.map(({ flows }) => flows.source)));
  // An office or a provider, rather than the world less a blocklist.
  const isLimited =
    sizeOf(intersection(sources, IPV4)) <= 2n ** 16n &&
    sizeOf(intersection(sources, IPV6)) <= 2n ** 96n;
  const severity = isLimited && risk !== 'info' ? (risk === 'high' ? 'medium' : 'low') : risk;
  const isVisible = maySeeRule(review, rule);
  const isGrave = severity === 'high' || severity === 'medium';
  return {
    severity,
    subject: describeRule(review, rule),
    finding: `It ${rule.doubt && rule.action === 'allow' ? 'may open' : 'opens'} ${what} to ${isLimited ? 'some addresses on ' : ''}the internet.`,
    // The hosts and ports are what the record holds.
    evidence: isVisible ? evidenceOf(review, traffic) : [],
    fix: isVisible && isGrave ? switchOff(rule) : undefined,
    advice: isGrave ? 'If people need it from outside, a VPN is safer.' : undefined,
  };
}
