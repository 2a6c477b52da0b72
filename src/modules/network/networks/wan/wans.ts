import { type Fields, findRecord, textOf, ToolError } from '../../../../index.js';
import { Site } from '../../core/index.js';
import { isWan, networks } from '../vlans/networks.js';

/** The WAN of this name, or all of them. */
export async function wansNamed(site: Site, name: string): Promise<Fields[]> {
  const wans = (await site.list(networks)).filter(isWan);
  return name.trim() ? [findRecord(wans, name, { noun: 'WAN', ids: networks.at.ids })] : wans;
}

export async function oneWan(site: Site, name: string): Promise<Fields> {
  const wans = await wansNamed(site, name);
  const [wan] = wans;
  if (!wan) throw new ToolError('not_found', 'The site has no WAN.');
  if (wans.length === 1) return wan;
  throw new ToolError(
    'invalid',
    `Give wan_name, one of: ${wans.map((other) => textOf(other.name)).join(', ')}.`,
  );
}
