import { type TimeZones, ToolError } from '../../../index.js';
import { fallbackOn, inZone } from '../../../internal.js';

/** Writes a time, given in milliseconds, as ISO to the second. */
export type SiteClock = (milliseconds: number) => string;

/** UTC stands in for a zone that cannot be read. The offset shows it, so no time is wrong. */
export async function siteClock(zones: TimeZones, controller: string): Promise<SiteClock> {
  const zone = await zones.of(controller).catch(fallbackOn(ToolError, 'UTC'));
  const epoch = await inZone(new Date(0), zone);
  return (milliseconds) => epoch.plus(milliseconds).toISO({ precision: 'second' }) ?? '';
}
