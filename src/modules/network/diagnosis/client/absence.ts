import { itemsIn, numberOf, parseMac, textOf } from '../../../../index.js';
import { labelOf } from '../../devices/devices.js';
import { isShut } from '../../devices/ports/port-shutdown.js';
import { preview } from '../rules/findings.js';
import { judgeFlapping, portLabel, portsOf } from '../rules/link-rules.js';
import { devicesOnPath } from './connection.js';
import {
  type Examination,
  labelled,
  portSettingsOf,
  type Problem,
  problem,
  type Subject,
} from './subject.js';

/** Where a client that is not connected was last, and what may keep it away. */
export function examineAbsence(subject: Subject): Examination {
  const { client, device, wlan, portIndex, successors, clock } = subject;
  const seen = numberOf(client.last_seen);
  return {
    shown: {
      last_connection: {
        type: client.is_wired ? 'wired' : 'wifi',
        last_seen: seen ? clock(seen * 1000) : null,
        device: device && { name: labelOf(device), mac: device.mac },
        port_idx: portIndex,
        ssid: wlan?.name,
      },
    },
    problems: [
      ...(successors
        ? [
            problem(
              'client.new_mac',
              'warning',
              successors.replace(/\.$/, ''),
              'Diagnose the newer MAC.',
            ),
          ]
        : []),
      ...devicesOnPath(subject),
      ...(client.is_wired ? judgePort(subject) : judgeWlan(subject)),
    ],
  };
}

function judgePort(subject: Subject): Problem[] {
  const { device, portIndex, rows, isOnline } = subject;
  const port = portsOf(rows('ports').filter(({ mac }) => mac === device?.mac)).find(
    ({ figures }) => figures.port_idx === portIndex,
  );
  if (!port || isOnline === undefined) return [];
  const label = `Its last port, ${portLabel(port)},`;
  if (port.figures.enable === false || isShut(portSettingsOf(subject))) {
    const open = { device_mac: device?.mac, port_idx: portIndex, enable: true };
    const advice = 'Enable the port, unless it was shut on purpose.';
    return [
      problem(
        'port.disabled',
        'critical',
        `${label} is disabled`,
        advice,
        preview('set_port_state', open),
      ),
    ];
  }
  const noPower =
    port.figures.port_poe && port.figures.poe_mode === 'off' ? ', and PoE is off' : '';
  const advice = 'Check that it is switched on, and its cable.';
  return [
    ...labelled('link.flapping', judgeFlapping(port)),
    ...(port.figures.up === false
      ? [problem('port.no_link', 'warning', `${label} has no link${noPower}`, advice)]
      : []),
  ];
}

function judgeWlan({ client, wlan }: Subject): Problem[] {
  if (!wlan) return [];
  const label = `Its last Wi-Fi, '${textOf(wlan.name)}',`;
  if (wlan.enabled === false) {
    const next = preview('update_wlan', { wlan_id: wlan.name, updates: { enabled: true } });
    return [
      problem('wifi.disabled', 'critical', `${label} is switched off`, 'Switch it on.', next),
    ];
  }
  const isListed = itemsIn(wlan.mac_filter_list).some(
    (mac) => parseMac(textOf(mac)) === client.mac,
  );
  if (wlan.mac_filter_enabled && isListed === (wlan.mac_filter_policy === 'deny')) {
    const advice = 'Change its mac_filter_list with update_wlan.';
    return [
      problem('blocked.mac_filter', 'critical', `${label} has a MAC filter that bars it`, advice),
    ];
  }
  if (!wlan.schedule_enabled) return [];
  return [
    problem(
      'wifi.schedule',
      'info',
      `${label} has a schedule`,
      'Check that it is on at this hour.',
    ),
  ];
}
