import { chunk } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { type Fields, textOf } from '../../../../common/json.js';
import { addressesOf } from '../flows.js';
import { memoizeOn } from '../memoize-on.js';
import { overlap, type Ranges } from '../ranges.js';
import type { Client, Wlan } from '../site-model.js';
import { macOf, placed, uplinkOf } from './hosts.js';
import type { NamedRecords } from './named-records.js';

// A client is first read from its records and then placed in a network. So a plan that changes
// networks or WLANs reads no client a second time.

/** So many are decoded in a few milliseconds. */
const CLIENTS_IN_A_PART = 1_000;

/** What a client's records say, whatever networks the site has. */
interface ListedClient extends Omit<Client, 'addresses' | 'address' | 'network' | 'wlan'> {
  /** The address that it uses, the reserved one, and the last one if that is still free. */
  readonly candidates: readonly [used: Ranges, reserved: Ranges, last: Ranges];
  readonly networkId: string;
  readonly wlanId?: string;
  readonly ssid?: string;
  readonly usesAddress: boolean;
}

/**
 * The clients in parts, each decoded on its first call. The connected ones come first. An offline one
 * is taken to come back where it last was.
 */
export function decodeClients(
  named: NamedRecords,
  wlans: readonly Wlan[],
  connected?: readonly Fields[],
  known?: readonly Fields[],
): (() => Client[])[] {
  const wlanWith = new Map<string | undefined, Wlan>(
    wlans.flatMap((wlan) => [wlan.id, wlan.name].map((key) => [key, wlan])),
  );
  // Each field is named, since spreading would take most of the time on a large site.
  const decode = (client: ListedClient): Client => {
    const home = named.networks.get(client.networkId);
    const place = placed(named, client.candidates, home, !client.usesAddress);
    return {
      addresses: place.addresses,
      address: place.address,
      network: place.network,
      mac: client.mac,
      macs: client.macs,
      name: client.name,
      wlan: wlanWith.get(client.wlanId) ?? wlanWith.get(client.ssid),
      hostname: client.hostname,
      isConnected: client.isConnected,
      isWired: client.isWired,
      isReserved: !!place.address && overlap(place.address, client.candidates[1]),
      isBlocked: client.isBlocked,
      isUnauthorized: client.isUnauthorized,
      uplink: client.uplink,
    };
  };
  return listedClients(connected, known).map((part) => once(() => part().map(decode)));
}

const listedClients = memoizeOn(
  (connected: readonly Fields[] = [], known: readonly Fields[] = []) => {
    const byMac = new Map<string, ClientRecords>();
    for (const connection of connected) {
      const mac = macOf(connection);
      byMac.set(mac, { mac, connection, record: undefined });
    }
    for (const record of known) {
      const mac = macOf(record);
      const held = byMac.get(mac);
      if (held) held.record = record;
      else byMac.set(mac, { mac, connection: undefined, record });
    }
    const inUse = new Set(connected.map(({ ip }) => ip));
    return chunk([...byMac.values()], CLIENTS_IN_A_PART).map((part) =>
      once(() => part.map((records) => readClient(records, inUse))),
    );
  },
);

interface ClientRecords {
  readonly mac: string;
  readonly connection?: Fields;
  record?: Fields;
}

const NO_ADDRESS: Ranges = [];

function readClient(
  { mac, connection, record = {} }: ClientRecords,
  inUse: ReadonlySet<unknown>,
): ListedClient {
  // To merge the two records instead would take most of the time on a large site.
  const holderOf = (field: string): Fields => (field in record ? record : (connection ?? record));
  const read = (field: string): unknown => holderOf(field)[field];
  const addressOf = (text: unknown): Ranges => (text ? addressesOf(text) : NO_ADDRESS);
  const now = connection ?? record;
  const hostname = textOf(read('hostname')) || undefined;
  return {
    mac,
    macs: [mac],
    name: textOf(read('name')) || hostname || mac,
    hostname,
    candidates: [
      addressOf(connection?.ip),
      addressOf(read('use_fixedip') && read('fixed_ip')),
      addressOf(!connection && !inUse.has(record.last_ip) && record.last_ip),
    ],
    networkId: textOf(
      connection?.network_id ||
        overrideOf(holderOf('virtual_network_override_enabled')) ||
        read('last_connection_network_id') ||
        record.network_id,
    ),
    wlanId: now.is_wired ? undefined : textOf(now.wlanconf_id),
    ssid: now.is_wired ? undefined : textOf(now.essid),
    usesAddress: !!connection?.ip,
    isConnected: !!connection,
    isWired: now.is_wired === true,
    isBlocked: read('blocked') === true,
    isUnauthorized: connection?.is_guest === true && connection.authorized === false,
    uplink: now.is_wired ? uplinkOf(now.sw_mac, now.sw_port) : uplinkOf(now.ap_mac),
  };
}

/** The network that a client is put in wherever it connects. */
export function overrideOf(client: Fields = {}): string {
  return client.virtual_network_override_enabled ? textOf(client.virtual_network_override_id) : '';
}
