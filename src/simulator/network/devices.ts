import { pick } from 'es-toolkit/object';
import { recordsIn, type Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { Rejection } from './replies.js';
import type { Site } from './site.js';

const SHOWN_ON_PORT = [
  'name',
  'op_mode',
  'forward',
  'poe_mode',
  'portconf_id',
  'native_networkconf_id',
];

export function settleDevice(next: Row, site: Site, before?: Fields): void {
  next.port_table = before?.port_table;
  next.outlet_table &&= recordsIn(next.outlet_table).map((outlet) => ({
    ...outlet,
    ...recordsIn(next.outlet_overrides).find(({ index }) => index === outlet.index),
  }));
  for (const override of recordsIn(next.port_overrides) as Row[]) {
    // Only `port_table` has this field. A port is shut with `forward`.
    delete override.enable;
    const profile = override.portconf_id;
    if (profile && !site.find('portconf', profile)) throw new Rejection('IdInvalid');
  }
}

/** A port shows its override, so one that loses its override is back at the defaults. */
export function showDevice(device: Row): Row {
  const overrides = recordsIn(device.port_overrides);
  if (overrides.length === 0) return device;
  const ports = recordsIn(device.port_table).map((port) => {
    const override = overrides.find((entry) => entry.port_idx === port.port_idx);
    if (!override) return port;
    return { ...port, ...pick(override, SHOWN_ON_PORT), enable: override.forward !== 'disabled' };
  });
  return { ...device, port_table: ports };
}
