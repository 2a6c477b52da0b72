import { type Fields, textOf, ToolError } from '../../../../index.js';
import { idsOf, valuesAt } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';

/** Some consoles call these two `wan` and `lan`. */
export function isExternal(zone: Fields): boolean {
  return ['external', 'wan'].includes(textOf(zone.zone_key));
}

/** The zone that a new network joins unless it names another. */
export function internalZone(zones: readonly Fields[]): Fields {
  const zone = zones.find(({ zone_key }) => ['internal', 'lan'].includes(textOf(zone_key)));
  if (!zone) throw new ToolError('unsupported', 'The site has no Internal firewall zone.');
  return zone;
}

export function zoneHolding(zones: readonly Fields[], network: Fields): Fields | undefined {
  const ids = idsOf(networks, network);
  return zones.find(
    (zone) =>
      zone._id === network.firewall_zone_id ||
      valuesAt(zone, 'network_ids').some((id) => ids.includes(id)),
  );
}
