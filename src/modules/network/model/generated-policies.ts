import { groupBy, sortBy } from 'es-toolkit/array';
import { isEqual } from 'es-toolkit/predicate';
import { ALLOW_REPLIES, builtIn } from './built-in-rules.js';
import { ANY_FLOW, ANY_PORT, IPV4, reversed } from './flows.js';
import { locate } from './locate.js';
import { type Rule, type SiteModel, zonePair } from './site-model.js';

/** Behind the user's first section, and ahead of all that the console lists as its own. */
const AHEAD_OF_LISTED = 29_999.5;

/**
 * A planned site still lists what the console generated for the present one. This replaces those of
 * its policies that the console will generate anew, and trusts the console's list for the rest.
 */
export function withGeneratedPolicies(present: SiteModel, planned: SiteModel): SiteModel {
  const byOrigin = (site: SiteModel): Partial<Record<string, Rule[]>> =>
    groupBy(generatedPolicies(site), ({ origin = '' }) => origin);
  const [was, will] = [byOrigin(present), byOrigin(planned)];
  const changed = new Set(
    Object.keys({ ...was, ...will }).filter((origin) => !isEqual(was[origin], will[origin])),
  );
  const kept = planned.policies.filter(({ origin }) => !origin || !changed.has(origin));
  // In each pair the generated allows come first, then the generated blocks, then the built-ins.
  const lastAllows = new Map(
    kept
      .filter(({ origin, action }) => origin && action === 'allow')
      .map(({ chain, index }) => [chain, index]),
  );
  const made = [...changed]
    .flatMap((origin) => will[origin] ?? [])
    .map((rule) => ({
      ...rule,
      index:
        rule.action === 'allow'
          ? AHEAD_OF_LISTED
          : (lastAllows.get(rule.chain) ?? AHEAD_OF_LISTED) + 0.25,
    }));
  return { ...planned, policies: sortBy([...kept, ...made], ['index']) };
}

function generatedPolicies(site: SiteModel): Rule[] {
  return [
    ...site.policies.filter((policy) => policy.allowsReplies).map(returnPolicy),
    ...forwardPolicies(site),
    ...networkPolicies(site),
  ];
}

/** The sides swap, the protocol stays and the ports go. */
function returnPolicy({ id, name, chain, flows, source, destination, doubt }: Rule): Rule {
  return builtIn(`${name} (Return)`, 'allow', {
    origin: id,
    chain: chain.split('/').reverse().join('/'),
    flows: { ...reversed(flows), sourcePort: ANY_PORT, destinationPort: ANY_PORT },
    states: ALLOW_REPLIES.states,
    source: destination,
    destination: source,
    // Whether the console copies a schedule to this policy is not known, so that stays a doubt.
    doubt,
  });
}

function forwardPolicies(site: SiteModel): Rule[] {
  const external = site.zones.find(({ kind }) => kind === 'external');
  return site.forwards.flatMap((forward) => {
    const zone = locate(site, forward.flows.destination)[0]?.network?.zone;
    if (!external || !zone) return [];
    return [{ ...forward, origin: forward.id, chain: zonePair(external, zone) }];
  });
}

/** Isolation blocks what leaves a network for an inner zone, replies included. */
function networkPolicies({ networks, zones }: SiteModel): Rule[] {
  return networks.flatMap((network) =>
    zones.flatMap((zone) => {
      if (!network.zone || zone.kind === 'gateway') return [];
      const place = { chain: zonePair(network.zone, zone), source: { networks: [network] } };
      if (zone.kind !== 'external') {
        const isolation = builtIn('Isolated Networks', 'block', { ...place, origin: 'isolation' });
        return network.isIsolated ? [isolation] : [];
      }
      const fields = { ...place, origin: 'no-internet', flows: { ...ANY_FLOW, source: IPV4 } };
      const name = `Block ${network.name} Internet Access`;
      return network.hasInternet ? [] : [builtIn(name, 'block', fields)];
    }),
  );
}
