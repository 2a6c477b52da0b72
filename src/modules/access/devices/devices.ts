import { uniqBy } from 'es-toolkit/array';
import { type Fields, fieldsIn, itemsIn, parseMac, textOf, textOrNull } from '../../../index.js';

function isHub({ capabilities }: Fields): boolean {
  return itemsIn(capabilities).includes('is_hub');
}

/** A hub with several doors is listed under each of them. */
export function doorIdsOf(deviceId: unknown, devices: readonly Fields[]): string[] {
  const doorIds = devices.filter(({ id }) => id === deviceId).map((d) => textOf(d.location_id));
  return [...new Set(doorIds)].filter(Boolean);
}

export function hubOf(doorId: unknown, devices: readonly Fields[]): Fields | undefined {
  const atDoor = devices.filter(({ location_id }) => location_id === doorId);
  return (
    atDoor.find(isHub) ?? devices.find(({ id }) => atDoor.some((d) => d.connected_uah_id === id))
  );
}

export function deviceRows(devices: readonly Fields[]): Fields[] {
  return uniqBy(devices, (device) => device.id ?? device).map((device) => {
    const doorIds = doorIdsOf(device.id, devices);
    return {
      ip: null,
      firmware_version: null,
      ...device,
      model: device.type ?? null,
      mac: parseMac(textOf(device.id)) ?? null,
      is_hub: isHub(device),
      online: device.is_online ?? null,
      door_id: doorIds[0] ?? null,
      door_ids: doorIds,
      hub_id: textOrNull(device.connected_uah_id),
    };
  });
}

/** A list, because a key named `pin_code` would be masked although it holds only a switch. */
export function accessMethodsOf({ access_methods }: Fields): Fields[] {
  return Object.entries(fieldsIn(access_methods)).map(([method, options]) => {
    const { pin_code_shuffle: shuffle, ...others } = fieldsIn(options);
    return { method, ...others, shuffle };
  });
}
