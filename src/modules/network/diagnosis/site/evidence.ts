import { once } from 'es-toolkit/function';
import type { Fields, ToolCall } from '../../../../index.js';
import type { Site } from '../../core/index.js';
import { readWanLinks } from '../../wan/wan-links.js';
import { readDetections } from '../../threats/detections.js';
import { ALARMS, readEvents } from '../../monitoring/logs/events.js';
import { isRouteMissing } from '../../monitoring/logs/system-log.js';
import { lastHours } from '../../monitoring/window.js';
import { networks } from '../../networks/vlans/networks.js';
import { readOutages } from '../rules/outages.js';
import { poolsOf } from '../rules/pools.js';
import { optional, readAs, type Reading } from '../reading.js';
import type { Source } from '../rules/rule.js';
import type { SiteClock } from '../site-clock.js';
import { THRESHOLDS } from '../rules/thresholds.js';

export type Evidence = Readonly<Record<Source, Reading>>;

export async function gatherEvidence(
  site: Site,
  call: ToolCall,
  clock: Promise<SiteClock>,
): Promise<Evidence> {
  const window = lastHours(THRESHOLDS.window_hours, call.now);
  const allDevices = once(() => site.classic('stat/device'));
  const connected = once(() => site.classic('stat/sta'));
  const alarmLog = async (): Promise<Reading> => {
    const { rows, complete } = await readEvents(site, ALARMS, window, THRESHOLDS.log_rows);
    return { status: 'ok', rows, capped: !complete };
  };
  const threatLogs = async (): Promise<Reading> => {
    const { rows, sources, failures } = await readDetections(site, window, THRESHOLDS.log_rows);
    return {
      status: failures.every(isRouteMissing) ? 'ok' : 'partial',
      rows,
      capped: sources.some(({ ok, fully_read }) => ok && !fully_read),
      error: sources.find(({ ok }) => !ok)?.error,
    };
  };
  const addressPools = async (): Promise<Fields[]> =>
    poolsOf(...(await Promise.all([site.list(networks), connected()])));
  const [devices, health, wans, clients, alarms, threats, radios, ports, pools, outages] =
    await Promise.all([
      readAs(call, ['list_devices'], allDevices),
      readAs(call, ['get_site_health'], () => site.classic('stat/health')),
      readAs(call, ['list_wans'], () => readWanLinks(site)),
      readAs(call, ['list_clients'], connected),
      readAs(call, ['list_alarms'], optional(alarmLog)),
      readAs(call, ['list_threat_detections'], optional(threatLogs)),
      readAs(call, ['list_devices', 'get_device_radios'], allDevices),
      readAs(call, ['list_devices', 'list_switch_ports'], allDevices),
      readAs(call, ['list_networks', 'list_clients'], addressPools),
      readOutages(site, call, clock),
    ]);
  return { devices, health, wans, clients, alarms, threats, radios, ports, pools, outages };
}
