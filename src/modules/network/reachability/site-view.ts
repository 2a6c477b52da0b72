import { type Fields, recordsIn, textOf, type ToolCall } from '../../../index.js';
import { memoizeWeakly } from '../../../internal.js';
import { listToolOf, type Site } from '../core/index.js';
import type { Network, SiteModel, SiteRecords } from '../model/index.js';
import { networks } from '../networks/vlans/networks.js';

export interface ClientLists {
  /** `stat/sta` */
  readonly connected: readonly Fields[];
  /** `list/user`, which has the offline clients too. */
  readonly known: readonly Fields[];
}

/** A site with the names that people use for its parts, as one caller may see it. */
export interface SiteView extends ClientLists {
  readonly records: SiteRecords;
  readonly model: SiteModel;
  /** Without it, every record may be named. */
  readonly mayRead?: ToolCall['mayRead'];
}

/** A client or a UniFi device. */
export interface Host {
  readonly kind: 'client' | 'device';
  readonly mac: string;
  readonly name: string;
  readonly record: Fields;
  readonly isOnline: boolean;
  /** Those that it uses now and the one reserved for it, or else its last one. */
  readonly addresses: readonly string[];
  readonly listTool: string;
}

export async function readClientLists(site: Site): Promise<ClientLists> {
  const [connected, known] = await Promise.all([
    site.classic('stat/sta'),
    site.classic('list/user'),
  ]);
  return { connected, known };
}

/** Whether the caller may see what this tool lists. What no tool lists is no secret. */
export function maySee({ mayRead }: SiteView, listTool?: string): boolean {
  return !listTool || !mayRead || mayRead(listTool);
}

const networkRecords = memoizeWeakly(
  (records: SiteRecords) =>
    new Map(
      (records.networks ?? []).flatMap((record) =>
        [record._id, record.legacy_id].filter(Boolean).map((id) => [id, record] as const),
      ),
    ),
);

/** By its present id, or the one that it had before Network 11. */
export function networkWithId({ records, model }: SiteView, id: unknown): Network | undefined {
  const record = networkRecords(records).get(id);
  return record && model.networks.find((network) => network.id === record._id);
}

export function networkRecord({ records }: SiteView, { id }: Network): Fields {
  return networkRecords(records).get(id) ?? {};
}

export function listToolOfNetwork(view: SiteView, network: Network): string {
  return listToolOf(networks, networkRecord(view, network));
}

/** The networks that a WLAN puts its clients in. Private keys choose one each. */
export function networksOfWlan(view: SiteView, wlan: Fields): Network[] {
  const keys = wlan.private_preshared_keys_enabled ? recordsIn(wlan.private_preshared_keys) : [];
  const found = (keys.length > 0 ? keys : [wlan]).flatMap(
    ({ networkconf_id }) => networkWithId(view, networkconf_id) ?? [],
  );
  return [...new Set(found)];
}

const clientsOf = memoizeWeakly((connected: readonly Fields[]) =>
  memoizeWeakly((known: readonly Fields[]): Host[] => {
    const stored = new Map(known.map((record) => [record.mac, record]));
    const online = new Set(connected.map(({ mac }) => mac));
    return [
      ...connected.map((record) => clientFrom(stored.get(record.mac) ?? record, record)),
      ...known.filter(({ mac }) => !online.has(mac)).map((record) => clientFrom(record)),
    ];
  }),
);

/** Every device and client, those that the caller may not see included. */
export function hostsIn({ records, connected, known }: SiteView): Host[] {
  return [...(records.devices ?? []).map(deviceFrom), ...clientsOf(connected)(known)];
}

function clientFrom(stored: Fields, connection?: Fields): Host {
  const record = { ...connection, ...stored, network_id: (connection ?? stored).network_id };
  const mac = textOf(stored.mac).toLowerCase();
  const present = [connection?.ip, stored.use_fixedip ? stored.fixed_ip : ''].map(textOf);
  const addresses = present.some(Boolean) ? present : [textOf(stored.last_ip)];
  return {
    kind: 'client',
    mac,
    name: textOf(stored.name) || textOf(stored.hostname ?? connection?.hostname) || mac,
    record,
    isOnline: !!connection,
    addresses: [...new Set(addresses.filter(Boolean))],
    listTool: connection ? 'list_clients' : 'list_known_clients',
  };
}

function deviceFrom(record: Fields): Host {
  const mac = textOf(record.mac).toLowerCase();
  return {
    kind: 'device',
    mac,
    name: textOf(record.name) || mac,
    record,
    isOnline: true,
    addresses: [textOf(record.ip)].filter(Boolean),
    listTool: 'list_devices',
  };
}
