import {
  Arg,
  type Change,
  type Fields,
  NOT_YET_DRAWN,
  Setting,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { hasId, NetworkApi, NetworkArea, refuse, type Site, someOf } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { passphraseSecret } from './new-passphrase.js';
import { wlans } from './wlans.js';

export class RotationSettings {
  /** The SSIDs or ids that the grant for `rotate_wifi_password` alone covers, in place of the guest WLANs. */
  @Setting('ROTATABLE_WLANS')
  wlans: string[] = [];
}

class RotateArgs extends WriteArgs {
  @Arg.text('Id or SSID. Default: the guest Wi-Fi') wlan_id: string = '';
}

@NetworkArea('wlans')
export class RotationTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly settings: RotationSettings,
  ) {}

  @Tool({
    name: 'rotate_wifi_password',
    effect: 'write',
    judgedBySteps: true,
    description:
      "Give a Wi-Fi network a new random password, which a person collects; you never see it. Any but the guest Wi-Fi takes update_wlan's grant too.",
    keywords: 'change reset renew generate passphrase key qr code front desk',
  })
  async rotate({ controller, wlan_id }: RotateArgs): Promise<Change> {
    const site = this.network.on(controller);
    const delegated = await this.delegatedWlans(site);
    const wlan = wlan_id.trim() ? await site.get(wlans, wlan_id) : theOnly(delegated);
    refuseWithoutPassphrase(wlan);
    // Whoever rotates a key learns it. For the others that takes the grant that could set it anyway.
    const isDelegated = delegated.some(({ _id }) => _id === wlan._id);
    const options = isDelegated ? { tool: 'rotate_wifi_password' } : {};
    const step = await site.updateStep(wlans, wlan, { x_passphrase: NOT_YET_DRAWN }, options);
    const { name } = step;
    return {
      summary: `Give WLAN '${name}' a new passphrase`,
      steps: [step],
      warnings:
        wlan.enabled === false ? [`WLAN ${quotedName(name)} is switched off, and stays so.`] : [],
      dryRun: { would_rotate: { wlan_id: step.id, name } },
      resource: { _id: step.id, name },
      newSecrets: [passphraseSecret(wlan)],
      result: (outcome) => ({ rotated: true, wlan_id: outcome.step.id, name }),
    };
  }

  private async delegatedWlans(site: Site): Promise<Fields[]> {
    const named = this.settings.wlans;
    const [all, lans] = await Promise.all([site.list(wlans), site.list(networks)]);
    // An SSID is case-sensitive, so one that differs only in case is another network.
    if (named.length > 0)
      return all.filter((wlan) => named.some((each) => each === wlan.name || each === wlan._id));
    const guestLans = lans.filter(({ purpose }) => purpose === 'guest');
    return all.filter(
      (wlan) => wlan.is_guest || guestLans.some((lan) => hasId(networks, lan, wlan.networkconf_id)),
    );
  }
}

function theOnly(guestWlans: readonly Fields[]): Fields {
  const [only, ...others] = guestWlans;
  if (only && others.length === 0) return only;
  const names = guestWlans.map(({ name }) => `'${textOf(name)}'`);
  return refuse(
    only ? `Give wlan_id, such as ${someOf(names)}.` : 'The site has no guest Wi-Fi. Give wlan_id.',
  );
}

function refuseWithoutPassphrase({ name, security, private_preshared_keys_enabled }: Fields): void {
  const problem = [
    security === 'open' && "is open, so it has no passphrase. Its security must be 'wpapsk' first",
    security === 'wpaeap' && 'uses WPA Enterprise, where each user has a RADIUS login of their own',
    security !== 'wpapsk' && `uses '${textOf(security)}', which has no WPA passphrase`,
    !!private_preshared_keys_enabled &&
      'has a key for each user or network, and no shared passphrase. Replace one of those keys',
  ].find(Boolean);
  if (problem) throw new ToolError('conflict', `WLAN '${textOf(name)}' ${problem}.`);
}
