import { groupBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, itemsIn, textOf } from '../../../../index.js';
import { clients } from '../../clients/clients.js';
import { entryId, hasId, nameOf } from '../../core/index.js';
import { wanPortsOf } from '../../model/index.js';
import { networks, tagOf } from '../../networks/vlans/networks.js';
import { isGateway, labelOf } from '../devices.js';
import { overrideOf } from './port-modes.js';
import { portProfiles } from './port-profiles.js';

/** A port to an unmanaged switch or a hypervisor has many clients. The rest are counted. */
const MAX_CONNECTED = 5;
/** The default network has no tag of its own. */
const DEFAULT_VLAN = 1;

/** The records that ports refer to. A list that the caller may not see is empty. */
interface PortContext {
  readonly devices: readonly Fields[];
  readonly connected: readonly Fields[];
  readonly lans: readonly Fields[];
  readonly profiles: readonly Fields[];
}

/** Gives a row of `portRows` the names of its VLANs, its profile and what is plugged in. */
export function portNamer(context: PortContext): (device: Fields, row: Fields) => Fields {
  const peers = peersByPort(context);
  return (device, row) => {
    const connected = (row.up === false ? undefined : peers[textOf(row._id)]) ?? [];
    return {
      ...row,
      ...(!row.aggregated_by && !isWanPort(device, row) && vlanNames(device, row, context)),
      ...(connected.length > 0 && {
        connected: connected.slice(0, MAX_CONNECTED).map(({ name, mac }) => ({ name, mac })),
      }),
      ...(connected.length > MAX_CONNECTED && { connected_count: connected.length }),
    };
  };
}

function vlanNames(device: Fields, row: Fields, { lans, profiles }: PortContext): Fields {
  const lanWith = (id: unknown): Fields | undefined => lans.find((lan) => hasId(networks, lan, id));
  const profileId = overrideOf(device, row.port_idx).portconf_id ?? row.portconf_id;
  const profile = profiles.find((each) => hasId(portProfiles, each, profileId));
  // A port that names no network is in the default one, unless an unlisted profile decides.
  const isDefault = (row.native_networkconf_id ?? null) === null && (!profileId || !!profile);
  const native = isDefault
    ? lans.find(({ attr_hidden_id }) => attr_hidden_id === 'LAN')
    : lanWith(row.native_networkconf_id);
  const tagged = itemsIn(row.tagged_networkconf_ids).flatMap((id) => lanWith(id)?.name ?? []);
  return {
    ...(native && { native_network: native.name, vlan: tagOf(native) ?? DEFAULT_VLAN }),
    ...(tagged.length > 0 && { tagged_networks: tagged }),
    ...(profile && { profile: profile.name }),
  };
}

function isWanPort(device: Fields, { is_uplink, ifname }: Fields): boolean {
  if (!isGateway(device)) return false;
  return !!is_uplink || (!!ifname && wanPortsOf(device).some((wan) => wan.ifname === ifname));
}

/** UniFi devices come first. A wireless client may also name a switch port: its access point's. */
function peersByPort({ devices, connected }: PortContext): Record<string, Fields[] | undefined> {
  const byMac = new Map(devices.map((device) => [device.mac, device]));
  const links = devices.flatMap((device): Fields[] => {
    const { type, uplink_mac, uplink_remote_port, port_idx } = fieldsIn(device.uplink);
    const parent = byMac.get(uplink_mac);
    if (!parent || type === 'wireless' || device.state === 0) return [];
    return [
      { port: entryId(parent.mac, uplink_remote_port), name: labelOf(device), mac: device.mac },
      { port: entryId(device.mac, port_idx), name: labelOf(parent), mac: parent.mac },
    ];
  });
  const wired = connected
    .filter(({ is_wired }) => is_wired)
    .map((client): Fields => ({
      port: entryId(client.sw_mac, client.sw_port),
      name: nameOf(clients, client),
      mac: client.mac,
    }));
  return groupBy([...links, ...wired], ({ port }) => textOf(port));
}
