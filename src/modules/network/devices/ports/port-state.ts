import { mapValues, pick } from 'es-toolkit/object';
import { type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import type { Site } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { portProfiles } from './port-profiles.js';
import { isShut, opening, settingsBeforeShutting, shutting } from './port-shutdown.js';

/** A profile decides these, so a port that follows one has none of its own. */
const OWN_VLANS = [
  ...['forward', 'native_networkconf_id', 'voice_networkconf_id'],
  ...['tagged_vlan_mgmt', 'excluded_networkconf_ids'],
];

interface PortEdit {
  readonly patch: Fields;
  readonly needsConfirmation?: string;
}

/** What it takes to shut a port, open it or give it a profile. `history` has its earlier steps. */
export async function stateEdit(
  site: Site,
  current: Fields,
  { enable, portconf_id }: Fields,
  history: () => Promise<readonly Step[]>,
): Promise<PortEdit> {
  if (enable === false) {
    if (!portconf_id) return { patch: shutting(current) };
    throw new ToolError('invalid', 'A disabled port follows no profile. Leave portconf_id out.');
  }
  if (enable) await refuseDisablingProfile(site, textOf(portconf_id ?? current.portconf_id));
  if (!isShut(current)) {
    if (portconf_id) return { patch: following(current) };
    // Enabling an open port is no error, and a step needs a field.
    return { patch: enable ? pick(current, ['port_idx']) : {} };
  }
  if (portconf_id) {
    if (enable) return { patch: { ...opening(current), ...following(current) } };
    throw new ToolError('conflict', 'The port is disabled. Give enable: true with the profile.');
  }
  if (!enable) return { patch: {} };
  if (current.native_networkconf_id !== '' || current.portconf_id) {
    return { patch: opening(current) };
  }
  const earlier = settingsBeforeShutting(await history());
  return earlier ? { patch: await stillThere(site, earlier) } : atDefaults(current);
}

function following(current: Fields): Fields {
  return {
    ...mapValues(pick(current, OWN_VLANS), () => null),
    ...(current.setting_preference === 'manual' && { setting_preference: 'auto' }),
  };
}

function atDefaults(current: Fields): PortEdit {
  const needsConfirmation =
    'The port was disabled elsewhere, which erased its VLANs. It opens on the default network with every VLAN tagged; give portconf_id to choose others.';
  return { patch: opening(current), needsConfirmation };
}

async function refuseDisablingProfile(site: Site, reference: string): Promise<void> {
  const profile = reference && (await site.find(portProfiles, reference));
  if (!profile || !isShut(profile)) return;
  const problem = `The port's profile ${quotedName(textOf(profile.name))} disables it`;
  throw new ToolError('conflict', `${problem}. Give another portconf_id.`);
}

/** The default network must not stand in for one that was deleted while the port was shut. */
async function stillThere(site: Site, earlier: Fields): Promise<Fields> {
  const targets = { portconf_id: portProfiles, native_networkconf_id: networks };
  for (const [field, target] of Object.entries(targets)) {
    if (!earlier[field] || (await site.find(target, textOf(earlier[field])))) continue;
    const problem = `The ${target.noun} that the port had has been deleted`;
    throw new ToolError('conflict', `${problem}. Give a portconf_id to open it with.`);
  }
  return earlier;
}
