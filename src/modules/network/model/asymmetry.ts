import { groupBy } from 'es-toolkit/array';
import { memoizeWeakly } from '../../../common/memoize-weakly.js';
import { ANY_FLOW, PRIVATE_ADDRESSES, split, TCP } from './flows.js';
import { hostOf } from './hosts.js';
import { overlap } from './ranges.js';
import { type Client, isOutside, type Rule, type SiteModel } from './site-model.js';
import type { Leg, Stage } from './stages/stage.js';

// Where a reply may not take the way that its request took.

const TCP_TO_PRIVATE = { ...ANY_FLOW, protocol: TCP, destination: PRIVATE_ADDRESSES };

const wiredByHostname = memoizeWeakly((clients: readonly Client[]) => {
  const wired = clients.filter(({ isWired, isConnected }) => isWired && isConnected);
  return new Map(Object.entries(groupBy(wired, ({ hostname }) => hostname ?? '')));
});

/** Why the reply may never meet the gateway. The console lists each port of a host as a client. */
export function shortcutDoubt(site: SiteModel, { from, to, redirect }: Leg): string | undefined {
  const { hostname, isWired } = hostOf(site, to) ?? {};
  const home = from.isGateway || redirect ? undefined : from.network?.id;
  if (!hostname || !isWired || !home || home === to.network?.id) return undefined;
  const twins = wiredByHostname(site.clients).get(hostname) ?? [];
  return twins.some(({ network, mac }) => network?.id === home && !from.macs?.includes(mac))
    ? "the host seems to have a second port in the sender's network, and may answer from there"
    : undefined;
}

/**
 * A private address in no network may lie behind a router in the sender's own network. The gateway
 * then sees no reply, and takes the sender's later packets for invalid.
 */
export function oneSidedStages(stages: readonly Stage[], { from, to }: Leg): Stage[] {
  if (!from.network || from.isGateway || !isOutside(to)) return [];
  if (!overlap(to.addresses, PRIVATE_ADDRESSES)) return [];
  const asLater = (rule: Rule): Rule[] => {
    const flows = rule.states.includes('invalid') && split(rule.flows, TCP_TO_PRIVATE).inside;
    return flows ? [{ ...rule, flows, states: ['established'] }] : [];
  };
  const doubt = 'that private address is in no network, so its replies may bypass the gateway';
  return stages.map((stage) => ({ ...stage, doubt, rules: stage.rules.flatMap(asLater) }));
}
