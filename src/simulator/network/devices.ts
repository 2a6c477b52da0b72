import { itemsIn, numberOf, recordsIn, type Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { normaliseForwarding, showPort } from './ports.js';
import { RuleRefusal } from './replies.js';
import type { Site } from './site.js';

export function normaliseDevice(next: Row, site: Site, before?: Fields): void {
  next.port_table = before?.port_table;
  next.outlet_table &&= recordsIn(next.outlet_table).map((outlet) => ({
    ...outlet,
    ...recordsIn(next.outlet_overrides).find(({ index }) => index === outlet.index),
  }));
  for (const override of recordsIn(next.port_overrides) as Row[]) {
    // Only `port_table` has this field.
    delete override.enable;
    normaliseForwarding(override);
    const profile = override.portconf_id;
    if (profile && !site.find('portconf', profile)) throw new RuleRefusal('IdInvalid');
    const isMember = ({ port_idx }: Fields): boolean =>
      port_idx !== override.port_idx && itemsIn(override.aggregate_members).includes(port_idx);
    if (override.op_mode === 'aggregate' && recordsIn(next.port_overrides).some(isMember)) {
      throw new RuleRefusal('InvalidAggregateRange');
    }
  }
}

/** A port shows its override, so one that loses its override is back at the defaults. */
export function showDevice(stored: Row): Row {
  const device = withRadiosAsSet(stored);
  if (recordsIn(device.port_overrides).length === 0) return device;
  const ports = recordsIn(device.port_table).map((port) => showPort(port, device));
  return { ...device, port_table: ports };
}

/** A radio runs on the channel and at the width that it is given. With `auto` it stays where it is. */
function withRadiosAsSet(device: Row): Row {
  if (!device.radio_table_stats) return device;
  const radios = recordsIn(device.radio_table_stats).map((stats) => {
    const set = recordsIn(device.radio_table).find(({ name }) => name === stats.name) ?? {};
    const [channel = stats.channel, bw = stats.bw] = [set.channel, set.ht].map(numberOf);
    return channel === stats.channel && bw === stats.bw ? stats : { ...stats, channel, bw };
  });
  return { ...device, radio_table_stats: radios };
}
