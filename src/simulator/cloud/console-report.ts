import { type Fields, textOf } from '../../common/json.js';
import { objectId } from '../ids.js';
import type { Site } from '../network/site.js';
import type { CloudConsole } from './cloud-console.js';

/** What a console has told the cloud of one site. */
export interface ReportedSite {
  readonly id: string;
  readonly hostId: string;
  readonly name: string;
  readonly description: string;
  readonly timeZone: string;
  readonly devices: readonly Fields[];
  readonly clients: { readonly wifi: number; readonly wired: number };
}

const GATEWAYS = ['udm', 'ugw', 'uxg'];

/** From the console's simulator if there is one. Else a sketch, so that 500 consoles cost little. */
export function sitesOf(each: CloudConsole): ReportedSite[] {
  if (each.isMade) return each.simulator.state.network.sites.map((site) => report(each, site));
  const { sites = 1 } = each.options;
  const others =
    typeof sites === 'number'
      ? Array.from({ length: sites - 1 }, (_, index) => `branch${index + 1}`)
      : sites.filter((name) => name !== 'default');
  return ['default', ...others].map((name) => ({
    ...identify(each, name),
    description: name === 'default' ? 'Harbour Studio' : `Harbour ${name}`,
    timeZone: 'UTC',
    devices: [
      { name: 'Gateway', model: 'UDMPRO', type: 'udm', version: '5.1.19' },
      { name: 'Switch', model: 'US24PRO', type: 'usw', version: '7.2.123' },
      { name: 'Access point', model: 'U7PRO', type: 'uap', version: '8.0.49' },
    ].map((row) =>
      device({ ...row, state: 1, mac: objectId(`${each.id} ${name} ${row.name}`).slice(0, 12) }),
    ),
    clients: { wifi: 12, wired: 6 },
  }));
}

/** The cloud lists a console's devices together, whatever their site or application. */
export function devicesOf(each: CloudConsole): Fields[] {
  const camera = { name: 'Entrance camera', model: 'G5 Bullet', state: 1, version: '4.75.43' };
  const hasProtect = each.options.apps?.includes('protect') ?? true;
  const mac = objectId(`${each.id} camera`).slice(0, 12);
  return [
    ...sitesOf(each).flatMap(({ devices }) => devices),
    ...(hasProtect ? [device({ ...camera, mac }, 'protect')] : []),
  ];
}

function identify(each: CloudConsole, name: string): Pick<ReportedSite, 'id' | 'hostId' | 'name'> {
  return { id: objectId(`${each.id}:site:${name}`), hostId: each.id, name };
}

function report(each: CloudConsole, site: Site): ReportedSite {
  const connected = site.rows('user').filter(({ mac }) => site.connections.has(mac));
  const wired = connected.filter(({ is_wired }) => is_wired).length;
  return {
    ...identify(each, site.name),
    description: site.description,
    timeZone: site.timeZone,
    devices: site
      .rows('device')
      .filter(({ adopted }) => adopted !== false)
      .map((row) => device(row)),
    clients: { wifi: connected.length - wired, wired },
  };
}

function device(row: Fields, productLine = 'network'): Fields {
  const mac = textOf(row.mac).replaceAll(':', '').toUpperCase();
  const update = (row.upgradable && textOf(row.upgrade_to_firmware)) || null;
  return {
    id: mac,
    mac,
    name: textOf(row.name),
    model: textOf(row.model),
    shortname: textOf(row.model),
    ip: textOf(row.ip),
    productLine,
    status: row.state === 0 ? 'offline' : 'online',
    version: textOf(row.version),
    firmwareStatus: update ? 'updateAvailable' : 'upToDate',
    updateAvailable: update,
    isConsole: GATEWAYS.includes(textOf(row.type)),
    isManaged: true,
    startupTime: null,
    adoptionTime: null,
    note: null,
  };
}
