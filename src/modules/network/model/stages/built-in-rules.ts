import { memoizeWeakly } from '../../../../common/memoize-weakly.js';
import { ANY_FLOW, type Flows, ICMP, ICMPV6, TCP_AND_UDP, UDP } from '../flows.js';
import { range, union } from '../ranges.js';
import { EVERY_CHAIN, type Rule, type SiteModel, STATES, type Zone } from '../site-model.js';

// What a console does though none of its lists says so.

export function builtIn(name: string, action: Rule['action'], fields: Partial<Rule> = {}): Rule {
  return {
    type: 'built_in',
    id: name,
    name,
    chain: EVERY_CHAIN,
    index: 0,
    action,
    flows: ANY_FLOW,
    states: STATES,
    source: {},
    destination: {},
    isPredefined: true,
    ...fields,
  };
}

function allow(name: string, flows: Partial<Flows>): Rule {
  return builtIn(name, 'allow', { flows: { ...ANY_FLOW, ...flows } });
}

const ALLOW_ALL = builtIn('Allow All Traffic', 'allow');
const BLOCK_ALL = builtIn('Block All Traffic', 'block');
export const ALLOW_REPLIES = builtIn('Allow Return Traffic', 'allow', {
  states: ['established', 'related'],
});
export const ALLOW_DNS = allow('Allow DNS', { protocol: TCP_AND_UDP, destinationPort: range(53) });
export const ALLOW_DHCP = allow('Allow DHCP', { protocol: UDP, destinationPort: range(67) });
export const ALLOW_ICMP = allow('Allow ICMP', { protocol: union([ICMP, ICMPV6]) });

/** How a pair of zones starts out. A console lists these, but not for a zone that is only planned. */
export function defaultPolicies(from: Zone['kind'], to: Zone['kind']): Rule[] {
  if (from === 'external') return [ALLOW_REPLIES, BLOCK_ALL];
  const isOpen =
    from === 'gateway' ||
    to === 'external' ||
    (from === 'custom' ? to === 'gateway' : ['internal', 'vpn'].includes(from) && to !== 'custom');
  return [isOpen ? ALLOW_ALL : BLOCK_ALL];
}

export function hotspotAllow({ hotspot }: SiteModel): Rule {
  return allow('Pre-Authorization Allowances', { destination: hotspot.allowed });
}

const guestRestriction = memoizeWeakly(({ hotspot, networks }: SiteModel): Rule => {
  // Only the restricted subnets, which are IPv4, keep guests out of another guest network.
  const inner = networks.filter(({ kind }) => kind !== 'guest');
  const destination = union([hotspot.restricted, ...inner.map(({ addresses }) => addresses)]);
  return builtIn('Block Guests From Inner Networks', 'block', {
    flows: { ...ANY_FLOW, destination },
  });
});

/** The same list each time, so that what is derived from it is kept. */
const afterReplies = memoizeWeakly((allows: readonly Rule[]) => [ALLOW_REPLIES, ...allows]);

/** A legacy ruleset's own rules: those between the user's two sections, and the last one. */
export function legacyDefaults(site: SiteModel, ruleset: string): { middle: Rule[]; last: Rule } {
  switch (ruleset.replace('v6', '')) {
    case 'WAN_IN':
      return { middle: afterReplies(site.forwards), last: BLOCK_ALL };
    case 'WAN_LOCAL':
      return { middle: afterReplies(site.vpnAllows), last: BLOCK_ALL };
    case 'GUEST_IN':
      return { middle: [ALLOW_DNS, hotspotAllow(site), guestRestriction(site)], last: ALLOW_ALL };
    case 'GUEST_LOCAL':
      return { middle: [ALLOW_DNS, ALLOW_ICMP, ALLOW_DHCP], last: BLOCK_ALL };
    default:
      return { middle: [], last: ALLOW_ALL };
  }
}
