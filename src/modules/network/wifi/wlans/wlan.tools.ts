import {
  Arg,
  type Change,
  CommonFields,
  type Fields,
  ListArgs,
  Tool,
  WriteArgs,
} from '../../../../index.js';
import { BandArg, hasId, NetworkApi, NetworkArea, type Site } from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { apGroups } from './ap-groups.js';
import { WLAN_BANDS } from './bands.js';
import { newWlan, withNewPassphrase } from './new-wlan.js';
import { planWlanUpdate } from './update-wlan.js';
import { wlanRows } from './wlan-rows.js';
import { wlans } from './wlans.js';

class CreateArgs extends WriteArgs {
  @Arg.text('SSID', { maxLength: 128 }) name!: string;
  @Arg.text('8-63 characters. Default: a random one, which a person collects', { maxLength: 128 })
  passphrase: string | null = null;
  @Arg.text('Id or name') network_id!: string;
  @Arg.choice(['wpapsk', 'wpaeap', 'open']) security: string = 'wpapsk';
  @Arg.choice(['wpa2', 'wpa3']) wpa_mode: string = 'wpa2';
  @Arg.flag() is_guest: boolean = false;
  @Arg.flag() hide_ssid: boolean = false;
  @BandArg(WLAN_BANDS) wlan_band: string = 'both';
  @Arg.list('string', 'Default: all APs') ap_group_ids: string[] | null = null;
  @Arg.text() ap_group_mode: string = 'all';
  @Arg.flag() enabled: boolean = true;
  @Arg.text('For wpaeap; id or name') radiusprofile_id: string = '';
}

class WlanRef extends WriteArgs {
  @Arg.text('Id or SSID') wlan_id!: string;
}

class UpdateArgs extends WlanRef {
  @Arg.object('Console fields, e.g. enabled, x_passphrase') updates!: Fields;
}

@CommonFields('update_wlan', {
  name: 'string',
  enabled: 'boolean',
  x_passphrase: 'string',
  hide_ssid: 'boolean',
  security: 'string',
  on_hours: 'string',
})
@NetworkArea('wlans', wlans, apGroups)
export class WlanTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_wlans',
    effect: 'read',
    description: 'List Wi-Fi networks (SSIDs) with their security, band and network.',
    keywords: 'wifi wireless',
    rows: [...wlans.summary, 'on_hours', 'key_network_ids'],
  })
  list(args: ListArgs): Promise<Fields[]> {
    return wlanRows(this.network.on(args.controller));
  }

  @Tool({
    name: 'list_ap_groups',
    effect: 'read',
    description: 'List the groups of access points that a WLAN can broadcast on.',
    keywords: 'ssid floors',
    rows: apGroups.summary,
  })
  listApGroups(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(apGroups);
  }

  @Tool({
    name: 'create_wlan',
    effect: 'write',
    description: 'Add a Wi-Fi network (SSID) on an existing LAN or VLAN.',
    keywords: 'wifi wireless new',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const change = await site.planCreate(wlans, await newWlan(site, args));
    const warnings = await guestWarnings(site, change.steps[0]?.after ?? {});
    return withNewPassphrase({ ...change, warnings: [...(change.warnings ?? []), ...warnings] });
  }

  @Tool({
    name: 'update_wlan',
    effect: 'write',
    description: 'Change a Wi-Fi network: password, name, on or off, band or any advanced setting.',
    keywords:
      'wifi wireless passphrase rotate rename disable enable hide roaming wpa3 security guest schedule hours',
  })
  update({ controller, wlan_id, updates }: UpdateArgs): Promise<Change> {
    return planWlanUpdate(this.network.on(controller), wlan_id, updates);
  }

  @Tool({
    name: 'delete_wlan',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a Wi-Fi network, disconnecting its clients.',
    keywords: 'wifi wireless ssid remove',
  })
  async delete(args: WlanRef): Promise<Change> {
    const change = await this.network.on(args.controller).planDelete(wlans, args.wlan_id);
    return { ...change, resource: { ...change.resource, ssid: change.resource?.name } };
  }
}

/** A WLAN takes neither guest setting from the network that it is put on. */
async function guestWarnings(site: Site, wlan: Fields): Promise<string[]> {
  const isOnGuestNetwork = (await site.list(networks)).some(
    (network) => network.purpose === 'guest' && hasId(networks, network, wlan.networkconf_id),
  );
  if (!isOnGuestNetwork) return [];
  return [
    !wlan.is_guest && 'This WLAN is on a guest network, but is_guest is off.',
    !wlan.l2_isolation &&
      "Client isolation is off, so guests can reach each other's devices. Set l2_isolation with update_wlan.",
  ].filter((warning) => warning !== false);
}
