import { uniqBy } from 'es-toolkit/array';
import { type Fields, parseMac } from '../../../index.js';
import { formats, type Site } from '../core/index.js';
import { devices } from '../devices/devices.js';

/** The devices that a caller lists by name or MAC address. */
export async function devicesNamed(site: Site, members: readonly string[]): Promise<Fields[]> {
  const references = formats.listOf(formats.trimmed)(members, 'devices');
  const found = await Promise.all(
    references.map((reference) => site.get(devices, parseMac(reference) ?? reference)),
  );
  return uniqBy(found, ({ mac }) => mac);
}
