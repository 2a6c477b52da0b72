import { type Fields, type Step, textOf } from '../../../../index.js';
import { clients, differingFrom, knownClient } from '../../clients/clients.js';
import { given, Site } from '../../core/index.js';
import { dhcpLeases } from './leases.js';

/**
 * Reserves an address for a MAC, known or not: the lease's step, then `labelSteps`. The name outlives
 * the reservation, so only a step of its own can take it back.
 */
export async function reservationSteps(
  site: Site,
  { name, hostname, ...lease }: Fields,
): Promise<Step[]> {
  const step = await site.createStep(dhcpLeases, lease);
  const mac = textOf(step.after?.mac);
  const client = (await knownClient(site, mac)) ?? { mac };
  return [step, ...(await labelSteps(site, client, { name, hostname }, step.tool))];
}

/** The step, if one is needed, that gives a client these names on behalf of `tool`. */
export async function labelSteps(
  site: Site,
  client: Fields,
  names: Fields,
  tool: string,
): Promise<Step[]> {
  const patch = differingFrom(client, given(names));
  if (Object.keys(patch).length === 0) return [];
  return [await site.updateStep(clients, client, patch, { tool })];
}
