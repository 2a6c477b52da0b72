import { type Flows, flowsOverlap, split } from './flows.js';
import { overlap } from './ranges.js';
import type { Endpoint, HostFilter, Network, Rule } from './site-model.js';

export interface Match {
  readonly flows: Flows;
  /** The first rule that is sure to match. Without one the flows pass. */
  readonly rule?: Rule;
  /** The earlier rules that may match too, and would then do the opposite. */
  readonly doubts: readonly Rule[];
}

/** Divides the flows among the rules that decide them. Each flow is in exactly one match. */
export function firstMatch(rules: readonly Rule[], all: Flows): Match[] {
  const matches: Match[] = [];
  const open = [{ flows: all, candidates: rules, doubts: [] as Rule[] }];
  for (let piece = open.pop(); piece; piece = open.pop()) {
    const { flows, doubts } = piece;
    const [rule, ...candidates] = piece.candidates.filter((each) =>
      flowsOverlap(flows, each.flows),
    );
    const { inside = flows, outside = [] } = rule ? split(flows, rule.flows) : {};
    open.push(...outside.map((rest) => ({ flows: rest, candidates, doubts })));
    if (rule?.doubt) {
      open.push({ flows: inside, candidates, doubts: [...doubts, rule] });
    } else {
      const opposed = doubts.filter(({ action }) => action !== (rule?.action ?? 'allow'));
      matches.push({ flows: inside, rule, doubts: opposed });
    }
  }
  return matches;
}

/** The rules that can apply to packets between these two places. */
export function rulesBetween(rules: readonly Rule[], from: Endpoint, to: Endpoint): Rule[] {
  return rules
    .filter((rule) => admits(rule.source, from) && admits(rule.destination, to))
    .map((rule) =>
      (rule.source.macs && !from.macs) || (rule.destination.macs && !to.macs)
        ? { ...rule, doubt: rule.doubt ?? 'it matches by MAC address' }
        : rule,
    );
}

/** Whether a rule may match a connection that one of these hosts opens. */
export function mayOpenFrom(rule: Rule, hosts: Endpoint): boolean {
  return (
    rule.states.includes('new') &&
    admits(rule.source, hosts) &&
    overlap(rule.flows.source, hosts.addresses)
  );
}

function admits({ networks, exceptNetworks, macs }: HostFilter, host: Endpoint): boolean {
  const isHome = ({ id }: Network): boolean => id === host.network?.id;
  return (
    (networks?.some(isHome) ?? true) &&
    !exceptNetworks?.some(isHome) &&
    (!macs || (host.macs?.some((mac) => macs.includes(mac)) ?? true))
  );
}
