import type { Fields } from '../../../common/json.js';
import { objectId } from '../../ids.js';
import type { Row } from '../../simulated-app.js';
import { newRecord } from '../records.js';
import type { Site } from '../site.js';
import { ports, radios } from './hardware.js';
import { counters, macAt, spread } from './values.js';
import { seedSecondWan, wanFields } from './wans.js';

/** Name, type, model, firmware, and the device and port that it hangs on. */
type Plan = readonly [string, string, string, string, uplink?: readonly [number, number]];

const PLANS: readonly Plan[] = [
  ['Gateway', 'udm', 'UDMPRO', '5.1.19'],
  ['Core Switch', 'usw', 'US24P250', '7.2.123', [0, 1]],
  ['Studio AP', 'uap', 'U7PRO', '8.7.11', [1, 2]],
  ['Workshop Switch', 'usw', 'US8P60', '7.2.123', [1, 24]],
  ['Lobby AP', 'uap', 'UAL6', '6.7.57', [1, 3]],
  ['Workshop AP', 'uap', 'UAL6', '6.7.57', [3, 2]],
];

export const USUAL_DEVICES = PLANS.length;

/** Past the named devices come floors, each a switch on the one below and three access points. */
function planAt(index: number): Plan {
  const place = (index - PLANS.length) % 4;
  const floor = Math.floor((index - PLANS.length) / 4) + 1;
  const below = floor === 1 ? 1 : index - 4;
  return (
    PLANS[index] ??
    (place === 0
      ? [`Floor ${floor} Switch`, 'usw', 'US48P500', '7.2.123', [below, 23]]
      : [`Floor ${floor} AP ${place}`, 'uap', 'U7PRO', '8.7.11', [index - place, place + 1]])
  );
}

export function seedDevices(site: Site, count: number): void {
  const all = site.rows('device');
  for (let index = 0; index < count; index++) all.push(newDevice(site, planAt(index), index));
  if (site.options.secondWan) seedSecondWan(site);
  if (site.options.aggregate) seedAggregate(site.find('device', 'Core Switch', 'name'));
  if (site.options.express) all.unshift(express(site, count));
}

function newDevice(site: Site, [name, type, model, version, uplink]: Plan, index: number): Row {
  if (uplink) plugInto(site.rows('device')[uplink[0]], uplink[1]);
  const mac = macAt(site, 0, index + 1);
  const uptime = spread(index + 1, 200_000, 1_200_000);
  const secret = (key: string): string => `simulated-${objectId(key + mac)}`;
  return newRecord(site, 'device', {
    name,
    type,
    model,
    version,
    mac,
    ip: index < 15 ? `192.168.1.${index + 1}` : `172.16.${index >> 8}.${index & 255}`,
    serial: mac.replaceAll(':', '').toUpperCase(),
    adopted: true,
    state: 1,
    upgradable: name === 'Workshop AP',
    ...(name === 'Workshop AP' && { upgrade_to_firmware: '6.7.63' }),
    locating: false,
    led_override: 'default',
    cfgversion: objectId(mac).slice(0, 16),
    uptime,
    last_seen: site.now,
    satisfaction: spread(index + 1, 94, 100),
    num_sta: 0,
    ...counters(index + 1),
    'system-stats': {
      cpu: `${spread(index + 1, 3, 30)}.4`,
      mem: `${spread(index + 2, 30, 65)}.1`,
      uptime: String(uptime),
    },
    sys_stats: { loadavg_1: '0.42', loadavg_5: '0.38', loadavg_15: '0.35' },
    x_authkey: secret('auth'),
    syslog_key: secret('syslog'),
    uplink: {
      type: 'wire',
      up: true,
      speed: 1000,
      max_speed: 1000,
      full_duplex: true,
      ...(uplink && {
        port_idx: 1,
        uplink_mac: macAt(site, 0, uplink[0] + 1),
        uplink_remote_port: uplink[1],
      }),
    },
    ...(type === 'udm' && gateway(site)),
    ...(type === 'usw' && switching(site, model)),
    ...(type === 'uap' && {
      ...radios(site, index, model === 'U7PRO'),
      x_vwirekey: secret('vwire'),
    }),
  });
}

/** An Express that serves as an access point keeps a gateway's `type`. */
function express(site: Site, index: number): Row {
  const device = newDevice(site, ['Annex Express', 'uap', 'UX', '4.0.12', [1, 20]], index);
  return {
    ...device,
    ...ports(2, false),
    stat: device.stat,
    type: 'udm',
    device_mode_override: 'mesh',
  };
}

function seedAggregate(device: Row | undefined): void {
  const aggregate_members = [21, 22];
  const leader = { port_idx: 21, name: 'Storage', op_mode: 'aggregate', aggregate_members };
  (device?.port_overrides as Row[] | undefined)?.push(leader);
  for (const port of aggregate_members) plugInto(device, port);
}

export function plugInto(device: Row | undefined, portIndex: number): void {
  const port = (device?.port_table as Row[] | undefined)?.[portIndex - 1];
  if (port) Object.assign(port, { up: true, speed: 1000, full_duplex: true });
}

function gateway(site: Site): Fields {
  return {
    ...ports(10, false),
    ...wanFields(site),
    temperatures: [
      { name: 'CPU', type: 'cpu', value: 51.5 },
      { name: 'Local', type: 'board', value: 44.25 },
    ],
    'speedtest-status': {
      latency: 9,
      rundate: site.now - 3600,
      source_interface: 'eth8',
      status_summary: 2,
      xput_download: 912,
      xput_upload: 488,
    },
  };
}

function switching(site: Site, model: string): Fields {
  return {
    ...ports(Number(/\d+/.exec(model)), true),
    stp_priority: '32768',
    stp_version: 'rstp',
    jumboframe_enabled: false,
    flowctrl_enabled: false,
    port_overrides: [
      {
        port_idx: 4,
        name: 'Camera',
        portconf_id: site.idOf('portconf', 'Camera'),
        poe_mode: 'auto',
      },
      { port_idx: 5, name: 'Desk', portconf_id: site.idOf('portconf', 'Desk'), poe_mode: 'off' },
      { port_idx: 6, name: 'Server', poe_mode: 'off', autoneg: true, stp_port_mode: true },
    ],
  };
}
