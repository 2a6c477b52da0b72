import { groupBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { ALLOW_DNS, ALLOW_ICMP, ALLOW_REPLIES, builtIn } from './stages/built-in-rules.js';
import { ANY_FLOW, ANY_PORT, IPV4, reversed } from './flows.js';
import { locate } from './locate.js';
import { memoizeOn } from './memoize-on.js';
import { difference, union } from './ranges.js';
import { translate } from './stages/redirects.js';
import {
  GENERATED_INDEX,
  type Network,
  reversePair,
  type Rule,
  type SiteModel,
  STATES,
  type Zone,
  zonePair,
} from './site-model.js';

const AHEAD_OF_LISTED = GENERATED_INDEX + 0.5;

/**
 * A planned site still lists what the console generated for the present one. This replaces those of
 * its policies that the console will generate anew, and trusts the console's list for the rest.
 */
export function withGeneratedPolicies(present: SiteModel, planned: SiteModel): SiteModel {
  if (planned === present) return present;
  const [was, will] = [generatedByOrigin(present), generatedByOrigin(planned)];
  const changed = new Set(
    Object.keys({ ...was, ...will }).filter((origin) => !isEqual(was[origin], will[origin])),
  );
  const stays = ({ origin }: Rule): boolean => !origin || !changed.has(origin);
  const kept = planned.policies
    .filter(stays)
    .map((rule) => withRestrictions(rule, present, planned));
  // In each pair the generated allows come first, then the generated blocks, then the built-ins.
  const lastAllows = new Map(
    kept
      .filter(({ origin, action }) => origin && action === 'allow')
      .map(({ chain, index }) => [chain, index]),
  );
  const made = [...changed]
    .flatMap((origin) => will[origin] ?? [])
    // An object's own rules take over once its listed ones are gone.
    .filter(({ type }) => type !== 'object_policy')
    .map((rule) => ({
      ...rule,
      index:
        rule.action === 'allow'
          ? AHEAD_OF_LISTED
          : (lastAllows.get(rule.chain) ?? AHEAD_OF_LISTED) + 0.25,
    }));
  const policies = [...kept, ...made].sort((a, b) => a.index - b.index);
  return { ...planned, policies, macAcls: planned.macAcls.filter(stays) };
}

/** Most of `withGeneratedPolicies`' work. A caller may run it first for each site, with a pause between. */
export const generatedByOrigin = memoizeWeakly((site: SiteModel): Partial<Record<string, Rule[]>> =>
  groupBy(generatedPolicies(site), ({ origin, id }) => origin ?? id),
);

/** The hotspot's restricted subnets are the addresses of one built-in policy. */
function withRestrictions(rule: Rule, present: SiteModel, planned: SiteModel): Rule {
  if (rule.name !== 'Post-Authorization Restrictions') return rule;
  const [was, will] = [present.hotspot.restricted, planned.hotspot.restricted];
  if (isEqual(was, will)) return rule;
  const destination = union([difference(rule.flows.destination, was), will]);
  return { ...rule, flows: { ...rule.flows, destination } };
}

function generatedPolicies(site: SiteModel): Rule[] {
  return [
    ...site.policies.filter((policy) => policy.allowsReplies).map(returnPolicy),
    ...forwardPolicies(site),
    ...gatewayPolicies(site),
    ...networkPolicies(site.networks, site.zones),
    ...site.objects.policies,
    ...site.objects.acls,
  ];
}

/** The sides swap, the protocol stays and the ports go. */
const returnPolicy = memoizeWeakly((policy: Rule): Rule => {
  const { id, name, chain, flows, source, destination, doubt, schedule } = policy;
  return builtIn(`${name} (Return)`, 'allow', {
    origin: id,
    chain: reversePair(chain),
    flows: { ...reversed(flows), sourcePort: ANY_PORT, destinationPort: ANY_PORT },
    states: ALLOW_REPLIES.states,
    source: destination,
    destination: source,
    doubt,
    schedule,
  });
});

/** A forward or DNAT rule gets an allow from where it listens to the zone of its target. */
function forwardPolicies(site: SiteModel): Rule[] {
  const external = site.zones.find(({ kind }) => kind === 'external');
  const dnatAllows = site.redirects.flatMap((rule): Rule[] => {
    const translation = rule.type === 'nat_rule' && translate(site, rule, rule.flows);
    if (!translation) return [];
    const flows = translation.delivered;
    return [
      { ...rule, action: 'allow', flows, states: STATES, destination: {}, sendsTo: undefined },
    ];
  });
  return [...site.forwards, ...dnatAllows].flatMap((allow) => {
    const from = site.networks.find(({ id }) => id === allow.chain)?.zone ?? external;
    const to = locate(site, allow.flows.destination)[0]?.network?.zone;
    return from && to ? [{ ...allow, origin: allow.id, chain: zonePair(from, to) }] : [];
  });
}

/** The gateway opens its VPN servers to the internet, and its services to a DMZ that has a network. */
function gatewayPolicies({ zones, networks, vpnAllows }: SiteModel): Rule[] {
  const [gateway, external] = ['gateway', 'external'].map((key) =>
    zones.find(({ kind }) => kind === key),
  );
  const dmz = networks.find(({ zone }) => zone?.kind === 'dmz')?.zone;
  const from = (zone: Zone | undefined, rules: readonly Rule[]): Rule[] =>
    zone && gateway ? rules.map((rule) => ({ ...rule, chain: zonePair(zone, gateway) })) : [];
  return [...from(external, vpnAllows), ...from(dmz, [ALLOW_DNS, ALLOW_ICMP])];
}

/**
 * Isolation blocks what leaves a network for an inner zone, replies included. It lists the IPv4
 * subnet, and a delegated prefix gets a policy of its own.
 */
const networkPolicies = memoizeOn(
  (networks: readonly Network[], zones: readonly Zone[]): Rule[] => {
    const restricted = networks.filter(({ isIsolated, hasInternet }) => isIsolated || !hasInternet);
    return restricted.flatMap((network) =>
      zones.flatMap((zone) => {
        if (!network.zone || zone.kind === 'gateway') return [];
        const place = { chain: zonePair(network.zone, zone), source: { networks: [network] } };
        if (zone.kind !== 'external') {
          const isolation = builtIn('Isolated Networks', 'block', {
            ...place,
            origin: 'isolation',
            flows: { ...ANY_FLOW, source: network.delegatedPrefix ? ANY_FLOW.source : IPV4 },
          });
          return network.isIsolated ? [isolation] : [];
        }
        const fields = { ...place, origin: 'no-internet', flows: { ...ANY_FLOW, source: IPV4 } };
        const name = `Block ${network.name} Internet Access`;
        return network.hasInternet ? [] : [builtIn(name, 'block', fields)];
      }),
    );
  },
);
