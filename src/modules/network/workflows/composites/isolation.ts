import { type Fields, type Step, textOf } from '../../../../index.js';
import type { Site } from '../../core/index.js';
import { newPolicy } from '../../firewall/policies/new-policy.js';
import { orderedPolicies } from '../../firewall/policies/plan-policy.js';
import { policies } from '../../firewall/policies/policies.js';
import { internalZone, isExternal, zoneHolding } from '../../firewall/zones/zone-lookup.js';
import { zones } from '../../firewall/zones/zones.js';
import { blockName, dropRules } from './legacy-isolation.js';

interface Isolation {
  readonly steps: Step[];
  readonly warnings?: string[];
  /** The older rules that no block can go ahead of, and that may let the network through. */
  readonly exceptions?: string[];
}

/**
 * Keeps the network that `made` creates from opening connections to any other. `site` has that step
 * pending. Devices still answer other networks, so that casting and printing work; guests do not.
 */
export async function isolation(site: Site, made: Step, mainLan?: Fields): Promise<Isolation> {
  const states = made.after?.purpose === 'guest' ? [] : ['NEW', 'INVALID'];
  return (await site.firewallModel()) === 'zones'
    ? { steps: await blockPolicies(site, made, states, mainLan) }
    : dropRules(site, made, states);
}

/** One policy for each inner zone, so that networks added to a zone later are covered too. */
async function blockPolicies(
  site: Site,
  made: Step,
  connection_states: string[],
  mainLan?: Fields,
): Promise<Step[]> {
  await policies.requires?.(site, 'write');
  const [all] = await Promise.all([site.list(zones), site.list(policies)]);
  const inner = all.filter((zone) => !isExternal(zone) && zone.zone_key !== 'gateway');
  const internal = internalZone(all);
  const home = all.find((zone) => zone._id === made.after?.firewall_zone_id) ?? internal;
  const main = (mainLan && zoneHolding(inner, mainLan)) ?? internal;

  const steps = [main, ...inner.filter((zone) => zone !== main)].map(async (zone) => {
    const policy = newPolicy({
      name: blockName(made, zone === main ? undefined : textOf(zone.name)),
      action: 'block',
      connection_states,
      source_zone: textOf(home._id),
      source_network_ids: [made.id],
      destination_zone: textOf(zone._id),
    });
    const step = await site.createStep(policies, policy);
    // The first match wins, so every older policy must come after.
    const peers = await orderedPolicies.peers(site, policy);
    return orderedPolicies.insert(site, step, { peers, at: 0, earliest: 0 });
  });
  return (await Promise.all(steps)).flat();
}
