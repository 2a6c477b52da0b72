import { Injectable } from '@nestjs/common';
import { type Fields, type Impact, recordsIn, textOf } from '../../../../index.js';
import {
  bareName,
  ChecksPlans,
  type PlanCheck,
  type PlanUnderCheck,
  quotedName,
} from '../../../../internal.js';
import { RECORD_STEP, SiteApi, someOf } from '../../core/index.js';
import { networks, tagOf } from './networks.js';

/**
 * A new VLAN needs a token, whatever makes it: a port that tags some VLANs stores those that it does
 * not, so it gains the new one. It is not excluded unasked, since an access point's port may need it.
 */
@ChecksPlans()
@Injectable()
export class WidenedPortsCheck implements PlanCheck {
  async assessPlan({ steps, unifi, mayRead, reversed }: PlanUnderCheck): Promise<Impact> {
    const made = steps.filter(
      ({ kind, type, action, after }) =>
        kind === RECORD_STEP && type === networks.type && action === 'create' && tagOf(after ?? {}),
    );
    if (made.length === 0 || reversed) return {};
    const site = new SiteApi(unifi);
    const [profiles, adopted] = await Promise.all([
      site.classic('rest/portconf'),
      site.classic('stat/device'),
    ]);
    const ports = adopted.flatMap((device) =>
      recordsIn(device.port_overrides)
        .filter((port) => !port.portconf_id && tagsSome(port))
        .map(
          ({ port_idx }) =>
            `${bareName(textOf(device.name || device.mac))} port ${textOf(port_idx)}`,
        ),
    );
    const shared = profiles
      .filter(tagsSome)
      .map(({ name }) => `profile ${quotedName(textOf(name))}`);
    const shown = (names: string[], listTool: string, noun: string): string[] =>
      names.length === 0 || mayRead(listTool) ? names : [`${names.length} ${noun}(s)`];
    const widened = [
      ...shown(shared, 'list_port_profiles', 'profile'),
      ...shown(ports, 'list_switch_ports', 'port'),
    ];
    if (widened.length === 0) return {};
    return {
      needsConfirmation: `These tag only some VLANs, and would carry the new one too: ${someOf(widened)}. To keep it off, set their tagged VLANs again afterwards with update_switch_port or update_port_profile.`,
    };
  }
}

function tagsSome(settings: Fields): boolean {
  return settings.tagged_vlan_mgmt === 'custom';
}
