import { type Fields, itemsIn, textOf, ToolError } from '../../../../index.js';
import type { Site } from '../../core/index.js';
import { portProfiles } from './port-profiles.js';

// An override has no on/off field: `forward: disabled` shuts a port. The console's own pages also
// switch on a MAC filter that admits nobody, and take the port's networks away.

export function isShut(override: Fields): boolean {
  return override.forward === 'disabled' || admitsNobody(override);
}

/** The patch that opens a port again, however it was shut. */
export async function reopening(site: Site, override: Fields): Promise<Fields> {
  const profile = await site.find(portProfiles, textOf(override.portconf_id));
  if (profile?.forward === 'disabled') {
    const problem = `The port's profile '${textOf(profile.name)}' disables it`;
    throw new ToolError('conflict', `${problem}. Give another portconf_id.`);
  }
  if (!isShut(override)) return {};
  return {
    forward: profile ? null : forwardingOf(override),
    ...(admitsNobody(override) && { port_security_enabled: false }),
    ...(override.native_networkconf_id === '' && {
      native_networkconf_id: null,
      tagged_vlan_mgmt: null,
    }),
  };
}

/** The default is to carry every VLAN, which an access port must not come back with. */
function forwardingOf({ native_networkconf_id, tagged_vlan_mgmt }: Fields): string | null {
  if (tagged_vlan_mgmt === 'custom') return 'customize';
  return native_networkconf_id && tagged_vlan_mgmt !== 'auto' ? 'native' : null;
}

function admitsNobody({ port_security_enabled, port_security_mac_address: macs }: Fields): boolean {
  return port_security_enabled === true && itemsIn(macs).length === 0;
}
