import { sortBy } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { pathsThrough } from '../../core/index.js';
import { isGateway, labelOf, uplinkOf } from '../devices.js';

/** The MACs of the devices that a device hangs on, by wire or mesh, the nearest first. */
export function uplinksOf(all: readonly Fields[]): (device: Fields) => string[] {
  // A gateway's internet link may pass one of the site's own switches, which would make a loop.
  const pathFrom = pathsThrough(
    all.map((device) => ({ ...device, uplink: isGateway(device) ? {} : uplinkOf(device) })),
  );
  return ({ mac }) =>
    pathFrom({ is_wired: true, sw_mac: mac })
      .slice(1)
      .map((hop) => hop.mac);
}

/**
 * Each device after all that hang on it, and the gateway last. Counting from the leaves also places
 * a device whose uplink the console does not know.
 */
export function leavesFirst(chosen: readonly Fields[], all: readonly Fields[]): Fields[] {
  const heights = new Map<unknown, number>();
  for (const uplinks of all.map(uplinksOf(all))) {
    for (const [index, mac] of uplinks.entries())
      heights.set(mac, Math.max(heights.get(mac) ?? 0, index + 1));
  }
  return sortBy(chosen, [
    (device) => Number(isGateway(device)),
    ({ mac }) => heights.get(mac) ?? 0,
    labelOf,
  ]);
}
