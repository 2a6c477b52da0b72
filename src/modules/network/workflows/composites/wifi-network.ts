import { type Change, type Fields, ToolError } from '../../../../index.js';
import { formats, given, ip, type Site } from '../../core/index.js';
import { zones } from '../../firewall/zones/zones.js';
import { isWan, networks } from '../../networks/vlans/networks.js';
import { newVlan } from '../../networks/vlans/new-vlan.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { newWlan } from '../../wifi/wlans/new-wlan.js';
import { wlans } from '../../wifi/wlans/wlans.js';
import { isolation } from './isolation.js';
import { ALL_OR_NOTHING, firewallOf, type Parts, planned, stored } from './parts.js';

export const USUAL_MAIN_LAN = '192.168.1.0/24';

export interface WifiNetwork {
  readonly name: string;
  readonly passphrase: string;
  readonly vlan_id: number;
  readonly subnet: string;
  readonly main_lan_subnet: string;
  readonly hide_ssid: boolean;
}

/** What sets a guest network apart from one for devices. */
export interface Kind {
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
    { ...newVlan({ ...asked, subnet }, settings), ...(is_guest && (await forGuests(site))) },
    { id: '<dry-run-network-id>' },
  );
  const withNetwork = site.after([network]);
  const isolating = isolate
    ? await isolation(withNetwork, network, await mainLanOf(site, asked.main_lan_subnet))
    : undefined;
  const wlan = await withNetwork.createStep(wlans, {
    ...(await newWlan(site, { ...asked, name: ssid, is_guest, network_id: network.id })),
    ...scheduleOf(schedule),
  });

  const steps = [network, ...(isolating?.steps ?? []), wlan];
  const warnings = isolating?.warnings ?? [];
  const kind = isolate ? 'isolated network' : 'network';
  const summary = `Create ${kind} '${network.name}' on VLAN ${asked.vlan_id} with SSID '${wlan.name}'`;
  const envelope = (parts: Parts): Fields => ({
    network: parts(networks.type)[0],
    wlan: parts(wlans.type)[0],
    ...firewallOf(parts),
  });
  return {
    summary,
    steps,
    warnings,
    dryRun: { would_create: envelope(planned(steps)), note: ALL_OR_NOTHING },
    result: (...outcomes) => ({ summary, ...envelope(stored(outcomes)), warnings }),
  };
}

function subnetFor(vlan: number, { subnetTemplate }: VlanSettings): string {
  const subnet = subnetTemplate.replaceAll('{vlan_id}', String(vlan));
  if (ip.parseSpan(subnet)) return subnet;
  throw new ToolError(
    'invalid',
    `IOT_SUBNET_TEMPLATE gives ${subnet} for VLAN ${vlan}, which is no subnet. Give a subnet.`,
  );
}

/** With zones, the console stores `guest` only for a network in the Hotspot zone. */
async function forGuests(site: Site): Promise<Fields> {
  const hotspot = (await site.listIfAny(zones)).find((zone) => zone.zone_key === 'hotspot');
  return given({ purpose: 'guest', firewall_zone_id: hotspot?._id });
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

const DAY = '(?:sun|mon|tue|wed|thu|fri|sat)';
const TIME = '(?:(?:[01]\\d|2[0-3])[0-5]\\d|2400)';
const WINDOW = new RegExp(`^${DAY}(?:-${DAY})?\\|${TIME}-${TIME}$`);

const timeWindow = formats.format('days and hours such as mon-fri|0800-1800', (value) => {
  const text = String(value).toLowerCase().replace(/[\s:]/g, '');
  return WINDOW.test(text) ? text : undefined;
});

function scheduleOf(typed = ''): Fields {
  const schedule = formats.listOf(timeWindow)(typed.split(/[,;]/), 'schedule');
  return schedule.length > 0 ? { schedule_enabled: true, schedule } : {};
}
