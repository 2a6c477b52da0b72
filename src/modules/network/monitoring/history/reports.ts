import { sortBy } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { type Fields, textOf, ToolError } from '../../../../index.js';
import { HOUR_MS } from '../../../../internal.js';
import { macIfGiven } from '../../clients/clients.js';
import { roleOf } from '../../devices/device-role.js';
import type { Site } from '../../core/index.js';
import { findDevice, isGateway, labelOf } from '../../devices/devices.js';
import { groupOf, wansNamed } from '../../networks/vlans/wans.js';
import type { Window } from '../window.js';

/** A report holds only the figures that it is asked for. */
const FIGURES = {
  site: ['wan-rx_bytes', 'wan-tx_bytes', 'wlan_bytes', 'num_sta', 'lan-num_sta', 'wlan-num_sta'],
  user: ['rx_bytes', 'tx_bytes', 'signal', 'rx_rate', 'tx_rate', 'tx_retries'],
  ap: ['bytes', 'num_sta'],
  gw: ['wan-rx_bytes', 'wan-tx_bytes', 'cpu', 'mem', 'loadavg_5'],
};

interface Subject {
  readonly report: keyof typeof FIGURES;
  readonly mac?: string;
}

export async function subjectOf(site: Site, client: string, device: string): Promise<Subject> {
  if (client && device) throw new ToolError('invalid', 'Give client_mac or device_mac, not both.');
  if (client) return { report: 'user', mac: await macIfGiven(site, client) };
  if (!device) return { report: 'site' };
  const found = await findDevice(site, device);
  if (isGateway(found)) return { report: 'gw' };
  if (roleOf(found) === 'access_point') return { report: 'ap', mac: textOf(found.mac) };
  const problem = `'${labelOf(found)}' is neither an access point nor a gateway`;
  throw new ToolError('invalid', `${problem}. list_switch_ports has a switch's counters.`);
}

/** The finest interval that consoles keep for so long by default. */
export function intervalFor(hoursBack: number): string {
  if (hoursBack <= 12) return '5minutes';
  return hoursBack <= 168 ? 'hourly' : 'daily';
}

/** Says so if the console's figures begin later than the window: it deletes old ones. */
export function gapIn({ from }: Window, interval: string, first = Infinity): Fields | undefined {
  const step = { '5minutes': HOUR_MS / 12, hourly: HOUR_MS }[interval] ?? 24 * HOUR_MS;
  if (first - from <= step) return undefined;
  const note =
    'The console has no figures for the start of this period, so the totals cover only the rows shown.';
  return { complete: false, note };
}

/** Oldest first. */
export async function readReport(
  site: Site,
  { report, mac }: Subject,
  interval: string,
  { from, to }: Window,
): Promise<Fields[]> {
  const attrs = ['time', ...FIGURES[report], ...(await furtherWanFigures(site, report))];
  const rows = await site.classic(`stat/report/${interval}.${report}`, {
    attrs,
    mac,
    start: from,
    // A day ends at 23:59:59.999, and its row may be left out unless the next midnight is asked for.
    end: to + 1,
  });
  // Filtered again here, in case the console ignores the filter.
  const own = rows.filter((row) => !mac || (row[report] ?? mac) === mac);
  const within = own.filter((row) => !(Number(row.time) > to));
  return sortBy(within, ['time']).map((row) => pick(row, attrs));
}

/** `wan-rx_bytes` counts the first WAN alone. The others have `wan2-rx_bytes` and so on. */
async function furtherWanFigures(site: Site, report: Subject['report']): Promise<string[]> {
  if (report !== 'site' && report !== 'gw') return [];
  return (await wansNamed(site, ''))
    .map((wan) => groupOf(wan).toLowerCase())
    .filter((group) => /^wan\d$/.test(group))
    .flatMap((group) => [`${group}-rx_bytes`, `${group}-tx_bytes`]);
}
