import { type Change, type Fields, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { formats, type Site, someOf } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';
import { isWan, networks } from '../../networks/vlans/networks.js';
import { newVlan } from '../../networks/vlans/new-vlan.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { newWlan, withNewPassphrase } from '../../wifi/wlans/new-wlan.js';
import { wlans } from '../../wifi/wlans/wlans.js';
import { isolation } from './isolation.js';
import { ALL_OR_NOTHING, firewallOf, type Parts, planned, stored } from './parts.js';

export const USUAL_MAIN_LAN = '192.168.1.0/24';

/** Traffic between two guests never reaches the firewall, so the access points must stop it. */
const GUESTS_APART = { l2_isolation: true, setting_preference: 'manual' };

interface WifiNetwork {
  readonly name: string;
  readonly passphrase: string | null;
  readonly vlan_id: number;
  readonly subnet: string;
  readonly main_lan_subnet: string;
  readonly hide_ssid: boolean;
}

/** What sets a guest network apart from one for devices. */
interface Kind {
  readonly ssid: string;
  readonly isolate: boolean;
  readonly is_guest: boolean;
  readonly schedule?: string;
}

/** A VLAN, its isolation and its SSID. The SSID comes last, so no client joins an open network. */
export async function planWifiNetwork(
  site: Site,
  asked: WifiNetwork,
  { ssid, isolate, is_guest, schedule }: Kind,
  settings: VlanSettings,
): Promise<Change> {
  const subnet = asked.subnet.trim() || subnetFor(asked.vlan_id, settings);
  const network = await site.createStep(
    networks,
    newVlan({ ...asked, subnet, purpose: is_guest ? 'guest' : 'corporate' }, settings),
    { id: '<dry-run-network-id>' },
  );
  const withNetwork = site.after([network]);
  const isolating = isolate
    ? await isolation(withNetwork, network, await mainLanOf(site, asked.main_lan_subnet))
    : undefined;
  const wlan = await withNetwork.createStep(wlans, {
    ...(await newWlan(site, { ...asked, name: ssid, is_guest, network_id: network.id })),
    ...(is_guest && GUESTS_APART),
    on_hours: schedule?.trim() || undefined,
  });

  const steps = [network, ...(isolating?.steps ?? []), wlan];
  const { warnings = [], exceptions = [] } = isolating ?? {};
  const gap =
    exceptions.length > 0
      ? `Network ${quotedName(network.name)} is not fully isolated: ${someOf(exceptions)} for all clients may let it through. Narrow or disable that with update_traffic_rule.`
      : undefined;
  if (gap) warnings.push(gap);
  const kind = isolate ? `${gap ? 'partly ' : ''}isolated network` : 'network';
  const summary = `Create ${kind} '${network.name}' on VLAN ${asked.vlan_id} with SSID '${wlan.name}'`;
  const envelope = (parts: Parts): Fields => ({
    network: parts(networks.type)[0],
    wlan: parts(wlans.type)[0],
    ...firewallOf(parts),
  });
  return withNewPassphrase({
    summary,
    steps,
    warnings,
    needsConfirmation: gap,
    dryRun: { would_create: envelope(planned(steps)), note: ALL_OR_NOTHING },
    result: (...outcomes) => ({ summary, ...envelope(stored(outcomes)), warnings }),
  });
}

function subnetFor(vlan: number, { subnetTemplate }: VlanSettings): string {
  const subnet = subnetTemplate.replaceAll('{vlan_id}', String(vlan));
  if (ip.parseSpan(subnet)) return subnet;
  throw new ToolError(
    'invalid',
    `IOT_SUBNET_TEMPLATE gives ${subnet} for VLAN ${vlan}, which is no subnet. Give a subnet.`,
  );
}

/** Every network is blocked either way, so only a subnet that the caller chose has to exist. */
async function mainLanOf(site: Site, typed: string): Promise<Fields | undefined> {
  const subnet = formats.subnet(typed.trim() || USUAL_MAIN_LAN, 'main_lan_subnet');
  const lan = (await site.list(networks)).find(
    (network) => !isWan(network) && ip.overlaps(network.ip_subnet, subnet),
  );
  if (lan || subnet === USUAL_MAIN_LAN) return lan;
  throw new ToolError('invalid', `main_lan_subnet ${subnet} overlaps no network of the site.`);
}
