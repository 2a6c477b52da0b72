import {
  ConsoleError,
  type Fields,
  fieldsIn,
  recordPath,
  type RowNeeds,
  RowRange,
} from '../../../index.js';
import {
  type CappedList,
  type ListRoutes,
  macsNeeded,
  needs as needsRelease,
  type SiteApi,
} from '../core/index.js';

const NOT_CONNECTED = 'api.err.UnknownStation';

export const connectedClients: ListRoutes = {
  all: (site) => site.classic('stat/sta'),
  byMac: connectionOf,
};

/** A client's row in `stat/sta`, without reading every other row. Undefined if it is offline. */
export async function connectionOf(site: SiteApi, mac: string): Promise<Fields | undefined> {
  try {
    const [record] = await site.classic(recordPath('stat/sta', mac));
    if (record?.mac === mac && record.uptime !== undefined) return record;
  } catch (error) {
    const { status, code } = error instanceof ConsoleError ? error.failure : {};
    if (code === NOT_CONNECTED) return undefined;
    if (status !== 400 && status !== 404) throw error;
  }
  // No recording shows this route's answer for a known client that is offline, so the list decides.
  return (await connectedClients.all(site)).find((client) => client.mac === mac);
}

export const COMPACT_FIELDS = [
  ...['id', 'name', 'mac', 'ip', 'type', 'connected_at', 'uplink_device_id'],
  ...['is_guest', 'authorized'],
];

/**
 * The Integration API's short records, which it can page. They never stand in for `stat/sta`: this
 * list also has VPN connections, its `name` may be a host name, and it often lacks the address.
 */
export async function compactClients(
  site: SiteApi,
  needs: RowNeeds,
): Promise<Fields[] | RowRange | CappedList> {
  site.requireApiKey();
  if (needs.range) {
    const read = site.integrationRange('clients', needs.range);
    const { rows, total } = await needsRelease('Network 9', read);
    return new RowRange(rows.map(compactRow), needs.range.offset, total);
  }
  const macs = macsNeeded(needs)?.map((mac) => `'${mac}'`);
  const filter = macs && `macAddress.in(${macs.join(',')})`;
  const list = await needsRelease('Network 9', site.integration('clients', { filter }));
  return Array.isArray(list)
    ? list.map(compactRow)
    : { ...list, result: list.result.map(compactRow) };
}

function compactRow(client: Fields): Fields {
  const access = fieldsIn(client.access);
  return {
    id: client.id,
    name: client.name,
    mac: client.macAddress,
    ip: client.ipAddress,
    type: client.type,
    connected_at: client.connectedAt,
    uplink_device_id: client.uplinkDeviceId,
    ...(access.type === 'GUEST' && { is_guest: true, authorized: access.authorized }),
  };
}
