import { compact, groupBy, zip } from 'es-toolkit/array';
import type { Fields } from '../../common/json.js';

/** A console sends these frames about once a second while a site's socket is open. */
export const SYNC_EVERY_MS = 1_000;

export function frameOf(message: string, data: readonly Fields[]): string {
  return JSON.stringify({ meta: { rc: 'ok', message }, data });
}

/** One round of frames: each device's record, and the whole rows of the clients on each device. */
export function syncFrames(devices: readonly Fields[], connected: readonly Fields[]): string[] {
  const byDevice = groupBy(connected, ({ ap_mac, sw_mac }) => String(ap_mac ?? sw_mac));
  const ofClients = Object.values(byDevice).map((rows) => frameOf('sta:sync', rows));
  const ofDevices = devices.map((device) => frameOf('device:sync', [device]));
  return compact(zip(ofClients, ofDevices).flat());
}
