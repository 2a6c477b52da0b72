import { type Fields, ToolError } from '../../../index.js';
import type { Site } from '../core/index.js';
import { findAdopted, labelOf } from '../devices/devices.js';

/** As `findAdopted`, for a command that the device itself must carry out. */
export async function findConnected(site: Site, reference: string): Promise<Fields> {
  const device = await findAdopted(site, reference);
  if (device.state !== 0) return device;
  throw new ToolError('conflict', `'${labelOf(device)}' is offline.`);
}
