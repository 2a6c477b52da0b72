import { uniqBy } from 'es-toolkit/array';
import {
  Arg,
  type Fields,
  fieldsIn,
  parseMac,
  recordPath,
  textOf,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { roleOf } from './device-role.js';
import {
  classic,
  formats,
  ifOffered,
  type ListRoutes,
  type Resource,
  type Site,
  type SiteApi,
} from '../core/index.js';
import { networks } from '../networks/vlans/networks.js';

export class DeviceWriteArgs extends WriteArgs {
  @Arg.text('MAC or name') device_mac!: string;
}

export const deviceRoutes: ListRoutes = {
  all: (site) => site.classic('stat/device'),
  basic: {
    fields: ['mac', 'name', 'type', 'model', 'state', 'adopted'],
    list: (site) => site.classic('stat/device-basic'),
  },
  // A 404 may also come from a console in trouble, so only the list can say that there is none.
  byMac: async (site, mac) =>
    (await readDevice(site, mac)) ??
    (await deviceRoutes.all(site)).find((device) => device.mac === mac),
};

async function readDevice(site: SiteApi, mac: string): Promise<Fields | undefined> {
  return (await ifOffered(site.classic(recordPath('stat/device', mac))))?.[0];
}

export const devices: Resource = {
  type: 'device',
  noun: 'device',
  at: {
    ...classic('rest/device'),
    ids: ['mac', '_id'],
    list: deviceRoutes.all,
    read: readDevice,
  },
  tools: { update: 'rename_device' },
  summary: [
    '_id',
    'name',
    'mac',
    'model',
    'type',
    'device_mode_override',
    'ip',
    'state',
    'adopted',
    'version',
    'upgradable',
    'uptime',
    'num_sta',
    'uplink.uplink_mac',
  ],
  settings: ['name', 'mgmt_network_id', 'disabled'],
  nameOf: labelOf,
  otherNames: (device) => [device.ip],
  refs: { mgmt_network_id: networks },
};

/** By MAC in any spelling, id, name or address. */
export function findDevice(site: Site, reference: string): Promise<Fields> {
  return site.get(devices, parseMac(reference) ?? reference);
}

/** As `findDevice`, for a change: the console cannot configure a device that it has not adopted. */
export async function findAdopted(site: Site, reference: string): Promise<Fields> {
  const device = await findDevice(site, reference);
  if (device.adopted !== false) return device;
  throw new ToolError('conflict', `'${labelOf(device)}' has not been adopted.`);
}

/** As `findAdopted`, for a command that the device itself must carry out. */
export async function findOnline(site: Site, reference: string): Promise<Fields> {
  const device = await findAdopted(site, reference);
  if (device.state !== 0) return device;
  throw new ToolError('conflict', `'${labelOf(device)}' is offline.`);
}

/** The devices that a caller lists by name or MAC. */
export async function findDevices(site: Site, members: readonly string[]): Promise<Fields[]> {
  const references = formats.listOf(formats.trimmed)(members, 'devices');
  const found = await Promise.all(references.map((reference) => findDevice(site, reference)));
  return uniqBy(found, ({ mac }) => mac);
}

export async function findGateway(site: Site): Promise<Fields | undefined> {
  return gatewayAmong(await site.list(devices));
}

/** A gateway that awaits adoption, or one that was replaced and is offline, may be listed first. */
function gatewayAmong(all: readonly Fields[]): Fields | undefined {
  const gateways = all.filter((device) => isGateway(device) && device.adopted !== false);
  return gateways.find(({ state }) => state !== 0) ?? gateways[0];
}

export function labelOf(device: Fields): string {
  return textOf(device.name) || textOf(device.mac);
}

/** A device that is offline may keep only its last uplink. */
export function uplinkOf(device: Fields): Fields {
  return [device.uplink, device.last_uplink].map(fieldsIn).find((link) => link.uplink_mac) ?? {};
}

export function isGateway(device: Fields): boolean {
  return roleOf(device) === 'gateway';
}

/** A gateway of this type runs Network itself. Others are managed from another host. */
export function isConsole(device: Fields): boolean {
  return isGateway(device) && device.type === 'udm';
}
